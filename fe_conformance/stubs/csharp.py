"""A suite's base class in C# 7."""

import json
import re
from collections.abc import Iterator
from html import escape

from fe_conformance.spec.model import Suite
from fe_conformance.stubs.shapes import NOTICE, Field, Interface, Method, Names, Type, camel, one_line, pascal

_PLAIN = {"integer": "long", "number": "double", "string": "string", "boolean": "bool", "json": "Json"}
_VALUE_TYPES = ("integer", "number", "boolean")
_TAKEN = """Adapter Session Directory Clock Store Profiles Capabilities Declares Inputs Start Stop Suite Operations
Serve Overrides Errors Json IJson Rejected Loop Source Geometry Dictionary IEnumerable From ToJson Equals GetType
ToString GetHashCode Finalize Settings"""
_KEYWORDS = """abstract as base bool break byte case catch char checked class const continue decimal default delegate do
double else enum event explicit extern false finally fixed float for foreach goto if implicit in int interface internal
is lock long namespace new null object operator out override params private protected public readonly ref return sbyte
sealed short sizeof stackalloc static string struct switch this throw true try typeof uint ulong unchecked unsafe ushort
using virtual void volatile while"""


def base_class(suite: Suite) -> str:
    return Names().claim(f"{pascal(suite.name)}Adapter")


def signatures(suite: Suite) -> list[tuple[Method, str]]:
    return [(method, signature) for method, _, signature in _methods(_interface(suite))]


def _interface(suite: Suite) -> Interface:
    return Interface(suite, [*_TAKEN.split(), base_class(suite)])


def _methods(interface: Interface) -> Iterator[tuple[Method, str, str]]:
    for method in interface.methods:
        name, names = interface.names.claim(pascal(method.operation.name)), Names(_KEYWORDS.split())
        args = ", ".join(f"{_name(it.type)} {names.claim(camel(it.key))}" for it in method.args)
        args = ", ".join(filter(None, [args, "Source source" * method.has_source]))
        # A result that the spec leaves open may be anything that JSON can hold.
        result = re.sub(r"\bJson\b", "object", _name(method.result)) if method.result else "void"
        yield method, name, f"{result} {name}({args})"


def _name(it: Type) -> str:
    match it.kind:
        case "list":
            return f"{_name(it.inner)}[]"
        case "map":
            return f"Dictionary<string, {_name(it.inner)}>"
        case "maybe":
            return _name(it.inner) + "?" * (it.inner.kind in _VALUE_TYPES)
        case "record":
            return str(it.inner)
    return _PLAIN[it.kind]


def _read(it: Type, value: str, depth: int = 0) -> str:
    match it.kind:
        case "list" | "map":
            reader = f"it{depth} => {_read(it.inner, f'it{depth}', depth + 1)}"
            return f"{value}.{'ToArray' if it.kind == 'list' else 'ToMap'}({reader})"
        case "maybe" if it.inner.kind in _VALUE_TYPES:
            return f"{value}.IsNull ? ({_name(it)})null : {_read(it.inner, value)}"
        case "maybe":
            return _read(it.inner, value, depth)
        case "record":
            return f"{it.inner}.From({value})"
        case "json":
            return value
    return f"({_name(it)}){value}"


def _doc(text: str) -> list[str]:
    return [f"/// <summary>{escape(one_line(text), quote=False)}</summary>"] * bool(text)


def _block(head: str, body: list[str]) -> list[str]:
    return [head, "{", *(f"    {line}" if line else "" for line in body), "}"]


def _record(name: str, fields: list[Field], records: list[str]) -> list[str]:
    names = Names([*records, *_TAKEN.split()])
    named = [(names.claim(pascal(it.key)), json.dumps(it.key), it) for it in fields]
    reads = [f"{field} = {_read(it.type, f'json[{key}]')}," for field, key, it in named]
    writes = [
        ("" if it.required else f"if (!{field}.IsNull) " if it.type.kind == "json" else f"if ({field} != null) ")
        + f"json[{key}] = {field};"
        for field, key, it in named
    ]
    reader = _block(f"public static {name} From(Json json) => json.IsNull ? null : new {name}", reads)
    writer = ["var json = new Dictionary<string, object>();", *writes, "return json;"]
    declared = [f"public {_name(it.type)} {field};" for field, _, it in named]
    body = [*declared, "", *reader[:-1], "};", "", *_block("public object ToJson()", writer)]
    return ["", *_block(f"public class {name} : IJson", body)]


def stubs(suite: Suite) -> str:
    interface, base = _interface(suite), base_class(suite)
    claims = [f'yield return "{name}";' for name in interface.by_hosts]
    members, cases = [], []
    for method, name, signature in _methods(interface):
        op = method.operation.name
        members += [
            *_doc(method.operation.about),
            f"public virtual {signature} => throw new NotImplementedException();",
        ]
        types = "".join(f", typeof({_name(it.type)})" for it in method.args) + ", typeof(Source)" * method.has_source
        claims.append(f'if (Overrides(typeof({base}), "{name}"{types})) yield return "{op}";')
        given = [_read(it.type, f"args[{json.dumps(it.key)}]") for it in method.args] + ["source"] * method.has_source
        call = f"{name}({', '.join(given)})"
        source = 'using (var source = new Source(Session, args["source"], args["plan"])) ' * method.has_source
        cases.append(f'case "{op}": {source}' + (f"return {call};" if method.result else f"{call}; return null;"))
    errors, names = [], Names(_TAKEN.split())
    for kind, about in interface.errors.items():
        head = f"public static Rejected {names.claim(pascal(kind))}(string message = null, object details = null)"
        errors += [*_doc(about), f"{head} => new Rejected({json.dumps(kind)}, message, details);"]
    switch = _block("switch (op)", [*cases, "default: return base.Serve(op, args);"])
    body = [
        *members,
        "",
        f"public {interface.params} Settings => settings ?? (settings = {interface.params}.From(Session.Params));",
        f"{interface.params} settings;",
        "",
        *_block("public static class Errors", errors),
        *(line for name, fields in interface.records.items() for line in _record(name, fields, [*interface.records])),
        "",
        f'public override string Suite => "{suite.name}";',
        "",
        *_block("public override IEnumerable<string> Operations", _block("get", [*claims, "yield break;"])),
        "",
        *_block("public override object Serve(string op, Json args)", switch),
    ]
    inside = [*_doc(suite.about), *_block(f"public abstract class {base} : Adapter", body)]
    top = [f"// {NOTICE.format(suite.name)}", "using System;", "using System.Collections.Generic;", ""]
    return "\n".join([*top, *_block("namespace FeConformance", inside), ""])
