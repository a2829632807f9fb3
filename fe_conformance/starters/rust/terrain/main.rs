//! Plugs terrain.rs into the `terrain` suite. `fe-conformance explain terrain` describes every operation.
mod sdk;
mod stubs;
mod terrain;
use {sdk::*, stubs::*, terrain::Terrain};

impl Adapter for Terrain {
    /// What your engine gives and takes. The harness keeps its requests within this.
    fn inputs() -> Value {
        json!({"fields": {"height": {"type": "f32", "smooth": true}}, "bodies": ["earth", "luna"], "seed_bits": 64})
    }

    fn start(_: Session, params: Params) -> Self {
        Terrain { spacings: params.spacings, largest: [params.max_width, params.max_height] }
    }

    fn derive(&mut self, args: Derive) -> Result<DeriveResult, Rejected> {
        let heights = self.heights(args.seed.parse().unwrap(), &args.body_id, args.step_index, &args.center, &args.extent);
        let height = little_endian(heights.map_err(|kind| Rejected::new(kind, kind))?, f32::to_le_bytes);
        Ok(DeriveResult { fields: [("height".into(), height)].into(), ..Default::default() })
    }

    fn evict(&mut self) -> Result<(), Rejected> {
        Ok(()) // If your engine caches canvases, drop them.
    }
}

fn main() {
    serve(vec![plug::<Terrain>()]);
}
