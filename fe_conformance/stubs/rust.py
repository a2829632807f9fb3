"""A suite's trait in Rust."""

from collections.abc import Iterator

from fe_conformance.spec.model import Suite
from fe_conformance.stubs.shapes import NOTICE, Field, Interface, Method, Names, Type, one_line, pascal, snake

_PLAIN = {"integer": "i64", "number": "f64", "string": "String", "boolean": "bool", "json": "Value"}
_GENERIC = {"list": "Vec<{}>", "map": "BTreeMap<String, {}>", "maybe": "Option<{}>"}
_TYPES = """A Adapter Box BTreeMap FromJson Harness IntoJson None Option Plug Rejected Result Self Served Session Sized
Some Source String Stubs ToString Value Vec"""
_KEYWORDS = """abstract as async await become box break const continue crate do dyn else enum extern false final fn for
gen if impl in let loop macro match mod move mut override priv pub ref return self static struct super trait true try
type typeof unsafe unsized use virtual where while yield"""

_FRAME = """\
//! {notice}
#![allow(dead_code, non_camel_case_types, non_snake_case, unused_imports, unused_mut, unused_variables)]

use std::collections::BTreeMap;

use super::sdk::{{json, FromJson, Harness, IntoJson, Plug, Rejected, Served, Session, Source, Value}};

/// {about}
pub trait Adapter: Sized + 'static {{
    /// The profiles claimed. None claims all.
    const PROFILES: Option<&'static [&'static str]> = None;
    /// The operations that the engine does not have.
    const LACKS: &'static [&'static str] = &[];

    /// Each capability that is claimed, with the values that it declares: `json!({{"durable": {{}}}})`.
    fn capabilities() -> Value {{
        json!({{}})
    }}

    /// What the engine cannot change.
    fn inputs() -> Value {{
        json!({{}})
    }}

    /// Builds the engine, for every case and every restart.
    fn start(session: Session, params: {params}) -> Self;

    /// This stands for a power cut, and `Drop` might save. Override it to free memory and files without saving.
    fn stop(self) {{
        std::mem::forget(self)
    }}
{methods}}}

pub mod errors {{
    use super::Rejected;
{errors}}}
{records}
struct Stubs<A>(A, Harness);

impl<A: Adapter> Served for Stubs<A> {{
    fn serve(&mut self, op: &str, args: &mut Value) -> Option<Result<Value, Rejected>> {{
        match op {{
{arms}            _ => None,
        }}
    }}

    fn stop(self: Box<Self>) {{
        Adapter::stop(self.0)
    }}
}}

/// What `sdk::serve` takes.
pub fn plug<A: Adapter>() -> Plug {{
    let operations: Vec<&str> = [{operations}].into_iter().filter(|it| !A::LACKS.contains(it)).collect();
    let claim = json!({{
        "suite": "{suite}",
        "operations": operations,
        "profiles": A::PROFILES,
        "capabilities": A::capabilities(),
        "inputs": A::inputs(),
    }});
    let start = |session: Session| {{
        let (params, harness) = (FromJson::from_json(session.params.clone()), session.harness.clone());
        Box::new(Stubs(A::start(session, params), harness)) as Box<dyn Served>
    }};
    Plug {{ claim, start }}
}}
"""

_RECORD = """
#[derive(Clone, Debug, Default)]
pub struct {name} {{
{declared}}}

impl FromJson for {name} {{
    fn from_json(mut json: Value) -> Self {{
        Self {{
{reads}        }}
    }}
}}

impl IntoJson for {name} {{
    fn into_json(self) -> Value {{
        let mut json = json!({{}});
{writes}        json
    }}
}}
"""


def _name(it: Type) -> str:
    if it.kind in _GENERIC:
        return _GENERIC[it.kind].format(_name(it.inner))
    return str(it.inner) if it.kind == "record" else _PLAIN[it.kind]


def _text(text: str) -> str:
    return (
        '"'
        + "".join(it if it.isascii() and (it.isalnum() or it in " _-") else f"\\u{{{ord(it):x}}}" for it in text)
        + '"'
    )


def _methods(interface: Interface) -> Iterator[tuple[Method, str, str]]:
    names = Names([*_KEYWORDS.split(), "capabilities", "inputs", "start", "stop"])
    for method in interface.methods:
        name = names.claim(snake(method.operation.name))
        args = f", args: {interface.record(pascal(method.operation.name), method.args)}" if method.args else ""
        args += ", source: &Source" * method.has_source
        result = _name(method.result) if method.result else "()"
        yield method, name, f"fn {name}(&mut self{args}) -> Result<{result}, Rejected>"


def signatures(suite: Suite) -> list[tuple[Method, str]]:
    return [(method, signature) for method, _, signature in _methods(Interface(suite, _TYPES.split()))]


def _record(name: str, fields: list[Field]) -> str:
    names = Names(_KEYWORDS.split())
    declared = reads = writes = ""
    for it in fields:
        field, key = names.claim(snake(it.key)), _text(it.key)
        declared += f"    pub {field}: {_name(it.type)},\n"
        reads += f"            {field}: FromJson::from_json(json[{key}].take()),\n"
        write = f"json[{key}] = self.{field}.into_json();"
        absent = "is_null" if it.type.kind == "json" else "is_none"
        writes += f"        {write}\n" if it.required else f"        if !self.{field}.{absent}() {{ {write} }}\n"
    return _RECORD.format(name=name, declared=declared, reads=reads, writes=writes)


def stubs(suite: Suite) -> str:
    interface = Interface(suite, _TYPES.split())
    methods = arms = errors = ""
    for method, name, signature in _methods(interface):
        operation = method.operation
        # The harness sends what needs a capability only to an adapter that claims it.
        body = " {\n        unimplemented!()\n    }" if operation.needs else ";"
        methods += f"\n    /// {one_line(operation.about)}\n    {signature}{body}\n"
        args = f", FromJson::from_json(args.{'clone' if method.has_source else 'take'}())" * bool(method.args)
        args += ', &Source::new(&self.1, args["source"].take(), args["plan"].take())' * method.has_source
        arms += f'            "{operation.name}" => Some(A::{name}(&mut self.0{args}).map(IntoJson::into_json)),\n'
    names = Names(_KEYWORDS.split())
    for kind, about in interface.errors.items():
        errors += (
            f"\n    /// {one_line(about)}\n    pub fn {names.claim(snake(kind))}(message: impl ToString) -> Rejected"
        )
        errors += f" {{\n        Rejected::new({_text(kind)}, message)\n    }}\n"
    return _FRAME.format(
        notice=NOTICE.format(suite.name),
        about=one_line(suite.about),
        suite=suite.name,
        params=interface.params,
        methods=methods,
        errors=errors,
        records="".join(_record(name, fields) for name, fields in interface.records.items()),
        arms=arms,
        operations=", ".join(f'"{name}"' for name in suite.adapter_operations),
    )
