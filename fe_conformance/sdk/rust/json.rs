//! Between the protocol's values and the stubs' types, with no derive macro to compile.

use std::collections::BTreeMap;

use super::Value;

pub trait FromJson {
    /// The harness has checked the value against the spec, so another type means that the stubs are out of date.
    fn from_json(value: Value) -> Self;
}

pub trait IntoJson {
    fn into_json(self) -> Value;
}

macro_rules! plain {
    ($($kind:ty: $pattern:pat => $read:expr),*) => {$(
        impl FromJson for $kind {
            fn from_json(value: Value) -> Self {
                #[allow(unreachable_patterns)]
                match value {
                    $pattern => $read,
                    other => panic!("{} is no {}", other, stringify!($kind)),
                }
            }
        }

        impl IntoJson for $kind {
            fn into_json(self) -> Value {
                self.into()
            }
        }
    )*};
}

plain!(
    i64: Value::Number(it) => it.as_i64().unwrap_or_else(|| it.as_f64().unwrap() as i64),
    f64: Value::Number(it) => it.as_f64().unwrap(),
    bool: Value::Bool(it) => it,
    String: Value::String(it) => it,
    Value: it => it,
    (): Value::Null => ()
);

impl<T: FromJson> FromJson for Option<T> {
    fn from_json(value: Value) -> Self {
        (!value.is_null()).then(|| T::from_json(value))
    }
}

impl<T: IntoJson> IntoJson for Option<T> {
    fn into_json(self) -> Value {
        self.map_or(Value::Null, T::into_json)
    }
}

impl<T: FromJson> FromJson for Vec<T> {
    fn from_json(value: Value) -> Self {
        match value {
            Value::Array(items) => items.into_iter().map(T::from_json).collect(),
            other => panic!("{other} is no list"),
        }
    }
}

impl<T: IntoJson> IntoJson for Vec<T> {
    fn into_json(self) -> Value {
        Value::Array(self.into_iter().map(T::into_json).collect())
    }
}

impl<T: FromJson> FromJson for BTreeMap<String, T> {
    fn from_json(value: Value) -> Self {
        match value {
            Value::Object(fields) => fields.into_iter().map(|(key, it)| (key, T::from_json(it))).collect(),
            other => panic!("{other} is no mapping"),
        }
    }
}

impl<T: IntoJson> IntoJson for BTreeMap<String, T> {
    fn into_json(self) -> Value {
        Value::Object(self.into_iter().map(|(key, it)| (key, it.into_json())).collect())
    }
}

const LETTERS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

pub fn to_base64(bytes: &[u8]) -> String {
    let mut text = Vec::with_capacity(bytes.len() / 3 * 4 + 4);
    for group in bytes.chunks(3) {
        let bits = (0..3).fold(0, |bits, at| bits << 8 | *group.get(at).unwrap_or(&0) as usize);
        text.extend((0..4).map(|at| if at > group.len() { b'=' } else { LETTERS[bits >> (18 - 6 * at) & 63] }));
    }
    String::from_utf8(text).unwrap()
}

pub fn from_base64(text: &str) -> Vec<u8> {
    let mut digits = [0; 256];
    LETTERS.iter().zip(0u32..).for_each(|(&letter, digit)| digits[letter as usize] = digit);
    let mut bytes = Vec::with_capacity(text.len() / 4 * 3);
    for group in text.trim_end_matches('=').as_bytes().chunks(4) {
        let bits = (0..4).fold(0, |bits, at| bits << 6 | group.get(at).map_or(0, |&it| digits[it as usize]));
        bytes.extend(&bits.to_be_bytes()[1..group.len()]);
    }
    bytes
}

/// Numbers as Base64 of their little-endian bytes: `little_endian(heights, f32::to_le_bytes)`.
pub fn little_endian<T, const N: usize>(values: impl IntoIterator<Item = T>, bytes: fn(T) -> [u8; N]) -> String {
    to_base64(&values.into_iter().flat_map(bytes).collect::<Vec<u8>>())
}
