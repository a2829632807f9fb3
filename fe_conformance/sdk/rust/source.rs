//! The game's data for one bake of the pak suite.

use std::collections::{HashMap, HashSet};
use std::io;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Condvar, Mutex};
use std::time::Duration;

use super::{from_base64, json, lock, FromJson, Harness, Value};

/// A cell's tuple: environment, structure and the ordered surfaces.
pub type Geometry = (i64, i64, Vec<i64>);

#[derive(Default)]
struct Calls {
    headers: Vec<String>,
    payloads: Vec<String>,
    late: usize,
    extracted: usize,
    stall_ms: u64,
    failing: String,
}

/// Any thread may call it.
pub struct Source {
    pub iteration: i64,
    pub cell_type: i64,
    /// File ids, in no particular order.
    pub cells: Vec<i64>,
    /// Each is an asset type and a file id.
    pub assets: Vec<(i64, i64)>,
    sent: Value,
    plan: Value,
    headers: HashMap<i64, Geometry>,
    places: HashMap<Geometry, usize>,
    asset_places: HashMap<(i64, i64), usize>,
    calls: Mutex<Calls>,
    progress: Condvar,
    cancelled: AtomicBool,
    ids_unread: AtomicBool,
    harness: Harness,
}

fn read<T: FromJson>(value: &Value) -> T {
    T::from_json(value.clone())
}

impl Source {
    pub fn new(harness: &Harness, sent: Value, plan: Value) -> Self {
        let each = |name: &str| sent[name].as_array().unwrap().iter();
        let tuples: Vec<Geometry> = each("tuples").map(|it| (read(&it[0]), read(&it[1]), read(&it[2]))).collect();
        let assets: Vec<(i64, i64)> = each("assets").map(|it| (read(&it[0]), read(&it[1]))).collect();
        let cell_tuples = each("cell_tuples").map(|it| tuples[read::<i64>(it) as usize].clone());
        Self {
            iteration: read(&sent["iteration"]),
            cell_type: read(&sent["cell_type"]),
            cells: read(&sent["cells"]),
            headers: each("cells").map(read).zip(cell_tuples).collect(),
            places: tuples.iter().cloned().zip(0..).collect(),
            asset_places: assets.iter().copied().zip(0..).collect(),
            calls: Mutex::new(Calls { stall_ms: read::<i64>(&sent["stall_ms"]) as u64, ..Default::default() }),
            progress: Condvar::new(),
            cancelled: false.into(),
            ids_unread: (!sent["ids"].is_null()).into(),
            harness: harness.clone(),
            assets,
            sent,
            plan,
        }
    }

    /// Whether the bake is to stop.
    pub fn cancelled(&self) -> bool {
        // While a bake is held at a file call, the harness can reach it only through the disk.
        if self.plan["cancel_file"].as_str().map_or(false, |path| std::fs::remove_file(path).is_ok()) {
            self.cancelled.store(true, SeqCst);
        }
        self.cancelled.load(SeqCst)
    }

    /// Under `host-identity`: unless this is None, the bake must use it in place of its own hash.
    pub fn identity(&self, tuple: &Geometry) -> Option<i64> {
        self.ids_unread.store(false, SeqCst);
        self.sent["ids"][self.places[tuple]].as_i64()
    }

    pub fn header(&self, file_id: i64) -> io::Result<Geometry> {
        self.call("header", format!("{file_id}"))?;
        Ok(self.headers[&file_id].clone())
    }

    pub fn extract(&self, tuple: &Geometry) -> io::Result<Vec<u8>> {
        self.call("extract", format!("{tuple:?}"))?;
        // The first call lets two others overtake it, so that they finish in another order than they began.
        let mut calls = lock(&self.calls);
        let (stall, others) = (Duration::from_millis(std::mem::take(&mut calls.stall_ms)), 2.min(self.places.len() - 1));
        self.progress.wait_timeout_while(calls, stall, |it| it.extracted < others).unwrap().0.extracted += 1;
        self.progress.notify_all();
        Ok(from_base64(self.sent["payloads"][self.places[tuple]].as_str().unwrap()))
    }

    pub fn extract_asset(&self, key: (i64, i64)) -> io::Result<Vec<u8>> {
        self.call("asset", format!("{key:?}"))?;
        Ok(from_base64(self.sent["assets"][self.asset_places[&key]][2].as_str().unwrap()))
    }

    fn call(&self, kind: &str, subject: String) -> io::Result<()> {
        // Held through a pause too, so that other workers wait at their next call.
        let calls = &mut *lock(&self.calls);
        if kind == "header" { &mut calls.headers } else { &mut calls.payloads }.push(subject.clone());
        calls.late += self.cancelled() as usize;
        let number = calls.headers.len() + calls.payloads.len();
        if self.plan["at"] == number {
            let answer = self.harness.pause(json!({"call": number, "kind": kind}));
            self.cancelled.fetch_or(answer["cancel"] == true, SeqCst);
            if answer["do"] == "fail" {
                self.harness.effect(json!(["fault", number, kind, ""]));
                calls.failing = subject.clone();
            }
        }
        // Bad data stays bad, so that an engine which retries still has to report it.
        if calls.failing == subject {
            return Err(io::Error::new(io::ErrorKind::Other, "the source cannot be read"));
        }
        Ok(())
    }
}

impl Drop for Source {
    fn drop(&mut self) {
        let Calls { headers, payloads, late, .. } = &*lock(&self.calls);
        let distinct = |asked: &[String]| asked.iter().collect::<HashSet<_>>().len();
        self.harness.effect(json!(["source", headers.len(), distinct(headers), payloads.len(), distinct(payloads), late]));
        if self.ids_unread.load(SeqCst) {
            self.harness.effect(json!(["ids_unread"]));
        }
    }
}
