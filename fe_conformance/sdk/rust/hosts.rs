//! What an engine is given in place of the platform: a clock and a store. A clone is a handle to the same one.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::io;
use std::rc::Rc;

use super::{json, FromJson, Harness, Session, Value};

const MOST_FIRINGS: u32 = 1_000_000;

struct Timer {
    due: f64,
    period: Option<f64>,
    callback: Rc<RefCell<dyn FnMut()>>,
}

/// Virtual milliseconds, and timers. Time passes only in a step that says so.
#[derive(Clone, Default)]
pub struct Clock {
    now: Rc<Cell<f64>>,
    handles: Rc<Cell<u64>>,
    timers: Rc<RefCell<BTreeMap<u64, Timer>>>,
}

impl Clock {
    pub fn now(&self) -> f64 {
        self.now.get()
    }

    pub fn after(&self, ms: f64, callback: impl FnMut() + 'static) -> u64 {
        self.arm(ms, None, callback)
    }

    pub fn every(&self, ms: f64, callback: impl FnMut() + 'static) -> u64 {
        self.arm(ms, Some(ms), callback)
    }

    pub fn cancel(&self, handle: u64) {
        self.timers.borrow_mut().remove(&handle);
    }

    /// Fires, each at its own time, the timers that fall due up to and including the end.
    pub fn advance(&self, ms: f64) {
        let (end, mut firings) = (self.now() + ms, 0);
        while let Some(callback) = self.next_due(end) {
            firings += 1;
            assert!(firings <= MOST_FIRINGS, "timers fired a million times in one wait");
            (callback.borrow_mut())();
        }
        self.now.set(end);
    }

    fn next_due(&self, end: f64) -> Option<Rc<RefCell<dyn FnMut()>>> {
        let mut timers = self.timers.borrow_mut();
        let (&handle, timer) = timers.iter_mut().filter(|(_, it)| it.due <= end).min_by(|a, b| a.1.due.total_cmp(&b.1.due))?;
        let callback = timer.callback.clone();
        self.now.set(timer.due);
        match timer.period {
            Some(period) => timer.due += period,
            None => drop(timers.remove(&handle)),
        }
        Some(callback)
    }

    fn arm(&self, ms: f64, period: Option<f64>, callback: impl FnMut() + 'static) -> u64 {
        self.handles.set(self.handles.get() + 1);
        let timer = Timer { due: self.now() + ms.max(0.0), period, callback: Rc::new(RefCell::new(callback)) };
        self.timers.borrow_mut().insert(self.handles.get(), timer);
        self.handles.get()
    }
}

/// Text by key, like a browser's `localStorage`. While it is broken, each call gives an error.
#[derive(Clone)]
pub struct Store {
    values: Rc<RefCell<BTreeMap<String, String>>>,
    /// Whether reads fail, and whether writes do.
    broken: Rc<Cell<(bool, bool)>>,
    now: Rc<Cell<f64>>,
    harness: Harness,
}

impl Store {
    pub fn get(&self, key: &str) -> io::Result<Option<String>> {
        self.refuse(self.broken.get().0, "read")?;
        Ok(self.values.borrow().get(key).cloned())
    }

    pub fn keys(&self) -> io::Result<Vec<String>> {
        self.refuse(self.broken.get().0, "read")?;
        Ok(self.values.borrow().keys().cloned().collect())
    }

    pub fn set(&self, key: &str, value: &str) -> io::Result<()> {
        self.refuse(self.broken.get().1, "write")?;
        self.values.borrow_mut().insert(key.into(), value.into());
        self.harness.effect(json!(["write", self.now.get(), key, value]));
        Ok(())
    }

    pub fn remove(&self, key: &str) -> io::Result<()> {
        self.refuse(self.broken.get().1, "write")?;
        self.values.borrow_mut().remove(key);
        self.harness.effect(json!(["remove", self.now.get(), key]));
        Ok(())
    }

    fn refuse(&self, failing: bool, access: &str) -> io::Result<()> {
        if !failing {
            return Ok(());
        }
        self.harness.effect(json!(["refuse", self.now.get(), access]));
        Err(io::Error::new(io::ErrorKind::Other, format!("the store refuses to {access}")))
    }
}

pub(super) fn begin(args: &Value, harness: &Harness) -> Session {
    let (kept, clock) = (args["kept"].clone(), Clock::default());
    clock.now.set(kept["now"].as_f64().unwrap_or(0.0));
    let values = Option::<BTreeMap<String, String>>::from_json(kept["store"].clone()).unwrap_or_default();
    let store = Store { values: Rc::new(values.into()), broken: Rc::default(), now: clock.now.clone(), harness: harness.clone() };
    Session {
        profile: String::from_json(args["profile"].clone()),
        params: args["params"].clone(),
        directory: args["directory"].as_str().unwrap_or_default().into(),
        harness: harness.clone(),
        kept,
        clock,
        store,
    }
}

pub(super) fn serve(session: &Session, op: &str, args: &Value) -> Value {
    match op {
        "wait" => session.clock.advance(f64::from_json(args["ms"].clone())),
        "break_store" => session.store.broken.set((args["reads"] == true, args["writes"] == true)),
        _ => panic!("the adapter has no operation {op}"),
    }
    Value::Null
}
