//! Just enough MessagePack. A real server would use a crate, such as rmp-serde.

const MAX_DEPTH: usize = 64;

/// The error is what the frame lacked.
pub type Outcome<T> = Result<T, &'static str>;

pub fn need(condition: bool, what: &'static str) -> Outcome<()> {
    condition.then_some(()).ok_or(what)
}

#[derive(Clone)]
pub enum Item {
    Nil,
    Truth(bool),
    Whole(i128),
    Real(f64),
    Text(String),
    Bytes(Vec<u8>),
    List(Vec<Item>),
    Map(Vec<(Item, Item)>),
}

impl Item {
    pub fn map<'a>(fields: impl IntoIterator<Item = (&'a str, Item)>) -> Item {
        Item::Map(fields.into_iter().map(|(key, it)| (Item::Text(key.into()), it)).collect())
    }

    pub fn get(&self, name: &str) -> Option<&Item> {
        match self {
            Item::Map(fields) => fields.iter().rev().find(|(key, _)| matches!(key, Item::Text(it) if it == name)).map(|it| &it.1),
            _ => None,
        }
    }

    /// Always the widest form of each type, which every decoder reads.
    pub fn pack(&self) -> Vec<u8> {
        let sized = |tag: u8, count: usize, body: Vec<u8>| [&[tag][..], &(count as u32).to_be_bytes(), &body].concat();
        match self {
            Item::Nil => vec![0xc0],
            Item::Truth(it) => vec![0xc2 + *it as u8],
            Item::Whole(it) => [&[if *it < 0 { 0xd3 } else { 0xcf }], &it.to_be_bytes()[8..]].concat(),
            Item::Real(it) => [&[0xcb][..], &it.to_be_bytes()].concat(),
            Item::Text(it) => sized(0xdb, it.len(), it.clone().into()),
            Item::Bytes(it) => sized(0xc6, it.len(), it.clone()),
            Item::List(items) => sized(0xdd, items.len(), items.iter().flat_map(Item::pack).collect()),
            Item::Map(fields) => sized(0xdf, fields.len(), fields.iter().flat_map(|it| [it.0.pack(), it.1.pack()].concat()).collect()),
        }
    }

    pub fn unpack(frame: &[u8]) -> Outcome<Item> {
        let mut reader = Reader(frame);
        let message = reader.item(0)?;
        need(reader.0.is_empty(), "no trailing bytes").and(Ok(message))
    }
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, count: u64) -> Outcome<&'a [u8]> {
        need(count <= self.0.len() as u64, "a whole frame")?;
        let (taken, rest) = self.0.split_at(count as usize);
        self.0 = rest;
        Ok(taken)
    }

    /// One of 2^power bytes.
    fn number(&mut self, power: u8) -> Outcome<u64> {
        Ok(self.take(1 << power)?.iter().fold(0, |sum, &byte| sum << 8 | byte as u64))
    }

    fn item(&mut self, depth: usize) -> Outcome<Item> {
        need(depth < MAX_DEPTH, "less nesting")?;
        let tag = self.number(0)? as u8;
        let count = match tag {
            0x80..=0x9f => (tag & 15).into(),
            0xa0..=0xbf => (tag & 31).into(),
            0xc4..=0xc6 => self.number(tag - 0xc4)?,
            0xc7..=0xc9 => 1 + self.number(tag - 0xc7)?,
            0xd4..=0xd8 => 1 + (1 << (tag - 0xd4)),
            0xd9..=0xdb => self.number(tag - 0xd9)?,
            0xdc..=0xdf => self.number(1 + tag % 2)?,
            _ => 0,
        };
        Ok(match tag {
            0x00..=0x7f | 0xe0..=0xff => Item::Whole((tag as i8).into()),
            0xc0 => Item::Nil,
            0xc1 => return Err("a MessagePack type"),
            0xc2 | 0xc3 => Item::Truth(tag == 0xc3),
            0xc4..=0xc9 | 0xd4..=0xd8 => Item::Bytes(self.take(count)?.into()),
            0xca => Item::Real(f32::from_bits(self.number(2)? as u32).into()),
            0xcb => Item::Real(f64::from_bits(self.number(3)?)),
            0xcc..=0xcf => Item::Whole(self.number(tag - 0xcc)?.into()),
            0xd0..=0xd3 => {
                let unused = 64 - (8 << (tag - 0xd0));
                Item::Whole(((self.number(tag - 0xd0)? << unused) as i64 >> unused).into())
            }
            0xa0..=0xbf | 0xd9..=0xdb => Item::Text(String::from_utf8(self.take(count)?.into()).map_err(|_| "UTF-8")?),
            0x90..=0x9f | 0xdc | 0xdd => Item::List((0..count).map(|_| self.item(depth + 1)).collect::<Outcome<_>>()?),
            0x80..=0x8f | 0xde | 0xdf => {
                Item::Map((0..count).map(|_| Ok((self.item(depth + 1)?, self.item(depth + 1)?))).collect::<Outcome<_>>()?)
            }
        })
    }
}
