"""Reads a suite's operations: its own, and those that its hosts bring."""

from collections.abc import Collection, Mapping
from typing import Any

from fe_conformance.spec.expressions import Expression
from fe_conformance.spec.model import Operation
from fe_conformance.spec.names import Names, names_in
from fe_conformance.spec.schemas import check_schema
from fe_conformance.spec.sentences import Sentence
from fe_conformance.spec.written import compile_template
from fe_conformance.spec.yaml_file import Node

_RESERVED = ("hello", "begin", "resume", "start", "stop", "claim", "expect")


def operation_places(base: Node, hosts: Mapping[str, Node]) -> dict[str, list[Node]]:
    """Where each operation is described. A suite may add to what a host says, and comes after it."""
    places: dict[str, list[Node]] = {name: [] for name in base.value["operations"]}
    # Two processes can share a directory, but each would have a store of its own.
    shares = "store" not in hosts and any(file.get("directory").value for file in (*hosts.values(), base))
    possible = {"switch_process": shares, "come_back": "process" in hosts}
    for file in (*hosts.values(), base):
        for name, node in file.get("operations").items():
            if possible.get(name, True) or file is base:
                places.setdefault(name, []).append(node)
    return places


def read_operation(
    name: str,
    base: Node,
    hosts: Mapping[str, Node],
    places: Mapping[str, list[Node]],
    names: Names,
    needs: Collection[str],
) -> Operation:
    nodes = places[name]

    def given(key: str, default: Any = None) -> Node:
        return next((node for node in reversed(nodes) if key in node.value), nodes[-1]).get(key, default)

    if name in _RESERVED:
        raise nodes[-1].error(f"{name!r} belongs to the protocol or the SDKs. Use another name.")
    args = {key: schema for node in nodes for key, schema in node.get("args").items()}
    for schema in (*args.values(), given("result")):
        if schema.value:
            check_schema(schema)
    if "uncaught" in given("errors", {}).value:
        raise given("errors").error("a crash is never an expected error. Give the error a type of its own.")
    host = next((host for host, file in hosts.items() if name in file.get("operations", {}).value), "")
    if host and given("by").value != nodes[0].get("by").value:
        raise given("by").error(f"{name} is a step of the {host} host. Remove `by`, or use another name.")
    if given("by").value == "harness" and not host and "observer" not in base.value:
        raise given("by").error("only a host or an observer's driver can carry out a step by the harness. See `hosts`.")
    uses = names_in(given("uses"), places, "operation")
    if host and name in ("restart", "come_back") and "close" in places and "close" not in uses:
        uses.append("close")
    return Operation(
        name=name,
        about=given("about", "").value,
        args={key: schema.value for key, schema in args.items()},
        defaults={
            key: compile_template(it["default"], names.fixed) for key, it in args.items() if "default" in it.value
        },
        sends=given("sends").value,
        result=given("result").value,
        errors=given("errors", {}).value,
        by=given("by", "adapter").value,
        uses=uses,
        needs=names_in(given("needs"), needs, "capability or fault"),
        patience=given("patience", 1).value,
        optional=Expression(given("optional"), names.fixed) if given("optional").value else None,
        told_as=Sentence(given("told_as"), names.judging.having({"args": args})) if given("told_as").value else None,
        host=host,
        node=nodes[-1],
    )
