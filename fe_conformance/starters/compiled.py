"""What `init` writes for C# and Rust: the SDK's source, the suite's stubs, an adapter and a config that builds them."""

from pathlib import Path

from fe_conformance.adapter.launch import SDK
from fe_conformance.spec.find import CONFIG_NAME
from fe_conformance.spec.model import Suite
from fe_conformance.stubs import csharp, rust

Files = dict[str, str]

_CONFIG = """\
# The settings of fe-conformance. Every key is described in docs/config.md, and `build` in docs/compiled.md.
suites: ["{suite}"]
"""
_CSHARP_CONFIG = """\
command: [mono, --debug, adapter.exe]
build:
  stubs: {{"{suite}": sdk/Stubs.cs}}
  command: [mcs, -langversion:7, -debug, "-recurse:*.cs", "-out:adapter.exe"]
  sources: ["**/*.cs"]
  makes: adapter.exe
"""
_RUST_CONFIG = """\
command: [target/release/{crate}]
build:
  stubs: {{"{suite}": src/stubs.rs}}
  command: [cargo, build, --release, --quiet, --target-dir, target]
"""
_CARGO = """\
[package]
name = "{crate}"
version = "0.1.0"
edition = "2021"

[dependencies]
serde_json = {{ version = "1.0.87", features = ["float_roundtrip"] }}

# Wrapping is the kind of fault that the suites look for.
[profile.release]
overflow-checks = true

# Remove this to join a workspace.
[workspace]
"""
_CSHARP_ADAPTER = """\
// Plugs an engine into the `{suite}` suite. `fe-conformance explain {suite}` describes every operation.
using System;
using System.Collections.Generic;
using FeConformance;

class Program : {base}
{{
    static void Main() => Loop.Serve(() => new Program());

    // Each case and each restart gets a new adapter, so build the engine here.
    public override void Start() {{ }}
{methods}}}
"""
_RUST_ADAPTER = """\
//! Plugs an engine into the `{suite}` suite. `fe-conformance explain {suite}` describes every operation.
#![allow(unused)]
mod sdk;
mod stubs;

use sdk::{{json, Rejected, Session, Source, Value}};
use std::collections::BTreeMap;
use stubs::*;

struct Engine;

impl Adapter for Engine {{
    /// Each case and each restart gets a new adapter, so build the engine here.
    fn start(session: Session, params: Params) -> Self {{
        Self
    }}
{methods}}}

fn main() {{
    sdk::serve(vec![plug::<Engine>()]);
}}
"""


def _files_in(folder: Path, under: str = "") -> Files:
    files = sorted(folder.iterdir()) if folder.is_dir() else []
    return {under + path.name: path.read_text(encoding="utf-8") for path in files}


def conforms(suite: str, lang: str) -> bool:
    """Whether the starter has an engine. Otherwise its methods are there to be filled in."""
    return (Path(__file__).parent / lang / suite).is_dir()


def in_csharp(suite: Suite) -> Files:
    methods = "".join(
        f"\n    public override {signature} => throw new NotImplementedException();\n"
        for method, signature in csharp.signatures(suite)
        if not method.operation.needs
    )
    return {
        "Program.cs": _CSHARP_ADAPTER.format(suite=suite.name, base=csharp.base_class(suite), methods=methods),
        **_files_in(Path(__file__).parent / "csharp" / suite.name),
        **_files_in(SDK / "csharp", "sdk/"),
        "sdk/Stubs.cs": csharp.stubs(suite),
        CONFIG_NAME: (_CONFIG + _CSHARP_CONFIG).format(suite=suite.name),
    }


def crate_of(suite: str) -> str:
    return f"adapter-{suite.lower()}"


def in_rust(suite: Suite) -> Files:
    methods = "".join(
        f"\n    {signature} {{\n        todo!()\n    }}\n"
        for method, signature in rust.signatures(suite)
        if not method.operation.needs
    )
    return {
        "src/main.rs": _RUST_ADAPTER.format(suite=suite.name, methods=methods),
        **_files_in(Path(__file__).parent / "rust" / suite.name, "src/"),
        **_files_in(SDK / "rust", "src/sdk/"),
        "src/stubs.rs": rust.stubs(suite),
        "Cargo.toml": _CARGO.format(crate=crate_of(suite.name)),
        CONFIG_NAME: (_CONFIG + _RUST_CONFIG).format(suite=suite.name, crate=crate_of(suite.name)),
    }


COMPILED = {"csharp": in_csharp, "rust": in_rust}
