//! Plugs server.rs into the `wire` suite. `fe-conformance explain wire` describes every operation.
mod msgpack;
mod png;
mod sdk;
mod server;
mod stubs;

use msgpack::Item;
use server::{Canvas, Server};
use {sdk::*, stubs::*};

impl Adapter for Server {
    /// Drop `packing` if your PNGs hold their values in another way.
    fn capabilities() -> Value {
        json!({"packing": {}})
    }

    fn start(session: Session, params: Params) -> Self {
        // This stands in for the handlers of the five older shapes.
        let older = Box::new(move |shape: &str| {
            session.harness.effect(json!(["handler", shape]));
            Item::map([("answer", Item::Text(shape.into()))])
        });
        let largest = [params.max_width, params.max_height];
        Server { older, steps: params.spacings.len(), largest, field_types: params.field_types }
    }

    /// Gives every frame that is sent in answer to this one.
    fn handle(&mut self, args: Handle) -> Result<Vec<String>, Rejected> {
        Ok(vec![to_base64(&self.answer(&from_base64(&args.frame)).map_err(errors::rejected)?)])
    }

    /// If your server answers "Pending", finish its background work here.
    fn settle(&mut self) -> Result<(), Rejected> {
        Ok(())
    }

    /// Encodes the harness's own canvas as a "Ready" reply.
    fn encode(&mut self, args: Encode) -> Result<Vec<String>, Rejected> {
        let center = Item::List(args.center.iter().map(|it| Item::Whole(it.parse().unwrap())).collect());
        let echo = [Item::Text(args.body_id), Item::Whole(args.step_index.into()), center];
        let (courses, cliffs) = (item(args.courses.into()), item(args.cliffs.into()));
        let canvas = Canvas { width: args.width, height: args.height, fields: args.fields, courses, cliffs };
        Ok(vec![to_base64(&self.ready(echo, canvas).map_err(errors::rejected)?)])
    }
}

fn item(value: Value) -> Item {
    match value {
        Value::Null => Item::Nil,
        Value::Bool(it) => Item::Truth(it),
        Value::Number(it) => it.as_i64().map_or(Item::Real(it.as_f64().unwrap()), |whole| Item::Whole(whole.into())),
        Value::String(it) => Item::Text(it),
        Value::Array(items) => Item::List(items.into_iter().map(item).collect()),
        Value::Object(fields) => Item::Map(fields.into_iter().map(|(key, it)| (Item::Text(key), item(it))).collect()),
    }
}

fn main() {
    serve(vec![plug::<Server>()]);
}
