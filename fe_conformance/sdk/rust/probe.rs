//! Lets `fe-conformance doctor` work each host directly, with no engine in between.

use std::collections::HashMap;

use super::{json, to_base64, Plug, Rejected, Served, Session, Source, Value};

pub const NAME: &str = "sdk.probe";
const OPERATIONS: &str = "echo begun reject crash pause now after every cancel wait get set remove keys break_store bake";

struct Probe(Session, HashMap<String, u64>);

pub fn plug() -> Plug {
    let claim = json!({"suite": NAME, "operations": OPERATIONS.split(' ').collect::<Vec<_>>()});
    Plug { claim, start: |session| Box::new(Probe(session, HashMap::new())) }
}

impl Served for Probe {
    fn serve(&mut self, op: &str, args: &mut Value) -> Option<Result<Value, Rejected>> {
        let Self(Session { profile, params, directory, clock, store, harness, .. }, timers) = self;
        let text = |name: &str| args[name].as_str().unwrap_or_default().to_string();
        let (key, ms) = (text("key"), args["ms"].as_f64().unwrap_or_default());
        let write = || {
            let (store, key) = (store.clone(), key.clone());
            move || store.set(&key, "").unwrap()
        };
        Some(Ok(match op {
            "echo" => args["value"].take(),
            "begun" => json!({"profile": profile, "params": params, "directory": directory}),
            "reject" => return Some(Err(Rejected { kind: text("type"), message: text("message"), details: args["details"].take() })),
            "crash" => {
                write()();
                panic!("as asked")
            }
            "pause" => harness.pause(args["where"].take()),
            "now" => json!(clock.now()),
            "after" => json!(drop(timers.insert(key.clone(), clock.after(ms, write())))),
            "every" => json!(drop(timers.insert(key.clone(), clock.every(ms, write())))),
            "cancel" => json!(clock.cancel(timers[&key])),
            "get" => json!(store.get(&key).unwrap()),
            "set" => json!(store.set(&key, &text("value")).unwrap()),
            "remove" => json!(store.remove(&key).unwrap()),
            "keys" => json!(store.keys().unwrap()),
            "bake" => bake(Source::new(harness, args["source"].take(), args["plan"].take())),
            _ => return None,
        }))
    }

    fn stop(self: Box<Self>) {}
}

fn bake(source: Source) -> Value {
    let tuples: Vec<_> = source.cells.iter().map(|&cell| source.header(cell).unwrap()).collect();
    let meshes = tuples.iter().map(|tuple| source.extract(tuple));
    let payloads = meshes.chain(source.assets.iter().map(|&key| source.extract_asset(key)));
    json!({"payloads": payloads.map(|it| to_base64(&it.unwrap())).collect::<Vec<_>>(), "cancelled": source.cancelled()})
}
