//! A small canvas server that conforms. Put your own in its place.

use std::collections::BTreeMap;

use crate::msgpack::{need, Item, Outcome};
use crate::png;

const MARKERS: [&str; 4] = ["star_map", "city_names", "browse", "step_canvas"];
const ECHOED: [&str; 3] = ["body_id", "step_index", "center"];

pub struct Server {
    /// Answers the five older shapes.
    pub older: Box<dyn Fn(&str) -> Item>,
    pub steps: usize,
    pub largest: [i64; 2],
    pub field_types: BTreeMap<String, String>,
}

pub struct Canvas {
    pub width: i64,
    pub height: i64,
    /// One that is missing is all zeros.
    pub fields: BTreeMap<String, Vec<i64>>,
    pub courses: Item,
    pub cliffs: Item,
}

impl Server {
    pub fn answer(&self, frame: &[u8]) -> Outcome<Vec<u8>> {
        let message = Item::unpack(frame)?;
        let shape = shape_of(&message)?;
        if matches!(shape, "atlas" | "city_names" | "browse" | "step_canvas") {
            let name = if shape == "browse" { "kind" } else { "body_id" };
            need(matches!(message.get(name), Some(Item::Text(_))), "a text")?;
        }
        if shape != "step_canvas" {
            return Ok((self.older)(shape).pack());
        }
        let step: u32 = whole(message.get("step_index"))?;
        let [width, height] = pair::<u32>(message.get("extent"))?.map(i64::from);
        pair::<i64>(message.get("center"))?;
        whole::<u32>(message.get("min_wl_m"))?;
        let echo = ECHOED.map(|name| message.get(name).unwrap().clone());
        if step as usize >= self.steps || !(1..=self.largest[0]).contains(&width) || !(1..=self.largest[1]).contains(&height) {
            return Ok(reply(echo, [("status", Item::map([("Error", Item::Text("no such canvas".into()))]))]));
        }
        // The suite does not judge the terrain, so this world is flat.
        let none = Item::List(vec![]);
        self.ready(echo, Canvas { width, height, fields: BTreeMap::new(), courses: none.clone(), cliffs: none })
    }

    pub fn ready(&self, echo: [Item; 3], Canvas { width, height, fields, courses, cliffs }: Canvas) -> Outcome<Vec<u8>> {
        let size = [("width", Item::Whole(width.into())), ("height", Item::Whole(height.into()))];
        let mut canvas: Vec<_> = size.into_iter().chain([("courses", courses), ("cliffs", cliffs)]).collect();
        for (name, kind) in &self.field_types {
            let bytes = png::encode(width as usize, height as usize, kind, fields.get(name).map_or(&[], |it| it))?;
            canvas.push((name, Item::map([("png_bytes", Item::Bytes(bytes))])));
        }
        Ok(reply(echo, [("status", Item::Text("Ready".into())), ("canvas", Item::map(canvas))]))
    }
}

fn reply<const N: usize>(echo: [Item; 3], rest: [(&str, Item); N]) -> Vec<u8> {
    Item::map(ECHOED.into_iter().zip(echo).chain(rest)).pack()
}

/// The markers alone decide. Trying each shape in turn would let a malformed frame fall through to the legacy one.
fn shape_of(message: &Item) -> Outcome<&'static str> {
    if let Item::List(_) = message {
        return Ok("inputs");
    }
    need(matches!(message, Item::Map(_)), "a map or an array")?;
    match MARKERS.into_iter().filter(|marker| message.get(marker).is_some()).collect::<Vec<_>>()[..] {
        [] => Ok("atlas"),
        [marker] if matches!(message.get(marker), Some(Item::Truth(true))) => Ok(marker),
        _ => Err("one true marker at most"),
    }
}

fn whole<T: TryFrom<i128>>(item: Option<&Item>) -> Outcome<T> {
    match item {
        Some(&Item::Whole(number)) => number.try_into().map_err(|_| "a number in range"),
        _ => Err("a whole number"),
    }
}

fn pair<T: TryFrom<i128>>(item: Option<&Item>) -> Outcome<[T; 2]> {
    match item {
        Some(Item::List(items)) if items.len() == 2 => Ok([whole(items.first())?, whole(items.last())?]),
        _ => Err("a pair"),
    }
}
