// Plugs Baker.cs into the `pak` suite by speaking the protocol itself. It never looks at a bake's `plan`.

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using List = System.Collections.Generic.List<object>;
using Map = System.Collections.Generic.Dictionary<string, object>;

class Source : ISource {
    readonly Dictionary<long, string> identities = new Dictionary<long, string>();
    readonly Dictionary<long, object> payloads = new Dictionary<long, object>();
    readonly List<long> headers = new List<long>();
    readonly List<string> extractions = new List<string>();
    readonly long cellType;

    public Source(Map sent) {
        Iteration = (long)sent["iteration"];
        cellType = (long)sent["cell_type"];
        var cells = (List)sent["cells"];
        for (int i = 0; i < cells.Count; i++) {
            long key = cellType << 32 | (long)cells[i];
            int tuple = (int)(long)((List)sent["cell_tuples"])[i];
            identities[key] = Json.Write(((List)sent["tuples"])[tuple]);
            payloads[key] = ((List)sent["payloads"])[tuple];
        }
        foreach (List asset in (List)sent["assets"]) {
            identities[Adapter.Key(asset)] = "asset " + Adapter.Key(asset);
            payloads[Adapter.Key(asset)] = asset[2];
        }
    }

    public long Iteration { get; }
    public IEnumerable<long> Keys => identities.Keys;
    public object Effect => new object[] {
        "source", headers.Count, headers.Distinct().Count(), extractions.Count, extractions.Distinct().Count(), 0
    };

    public string Identity(long key) {
        if (key >> 32 == cellType) headers.Add(key);
        return identities[key];
    }

    public byte[] Extract(long key) {
        extractions.Add(identities[key]);
        return Convert.FromBase64String((string)payloads[key]);
    }
}

static class Adapter {
    // Mono prints some warnings of its own to standard output.
    const string Prefix = "@@";
    static string directory;

    public static long Key(List pair) => (long)pair[0] << 32 | (long)pair[1];

    static void Main() {
        var input = new StreamReader(Console.OpenStandardInput());
        for (string line; (line = input.ReadLine()) != null;) {
            var request = (Map)Json.Read(line);
            var reply = new Map { ["id"] = request["id"] };
            try {
                Serve((string)request["op"], (Map)request["args"], reply);
            } catch (Exception error) {
                string type = error is PakException ? error.Message : error is IOException ? "failed" : "uncaught";
                reply["error"] = new Map { ["type"] = type, ["message"] = error.Message };
            }
            Console.WriteLine((reply.ContainsKey("id") ? Prefix : "") + Json.Write(reply));
        }
    }

    static void Serve(string op, Map args, Map reply) {
        if (op == "hello") {
            reply.Remove("id");
            reply["protocol"] = 1;
            reply["prefix"] = Prefix;
            reply["name"] = "csharp-baker";
            reply["claims"] = new[] { new Map { ["suite"] = "pak", ["operations"] = new[] { "identity", "bake", "read" } } };
        } else if (op == "begin") {
            directory = (string)args["directory"];
        } else if (op == "identity") {
            reply["result"] = ((List)args["tuples"]).Select(Json.Write);
        } else if (op == "bake") {
            var source = new Source((Map)args["source"]);
            try {
                Baker.Bake(Path.Combine(directory, (string)args["name"]), source, (long)args["version"]);
            } finally {
                reply["effects"] = new[] { source.Effect };
            }
        } else {
            var pak = new Pak(Path.Combine(directory, (string)args["name"]), (long)args["version"], (long)args["iteration"]);
            reply["result"] = new Map {
                ["keys"] = pak.Rows.Keys.Select(key => new[] { key >> 32, key & 0xFFFFFFFF }),
                ["reads"] = ((List)args["keys"]).Select(key => Read(pak, Key((List)key))).ToList(),
            };
        }
    }

    static Map Read(Pak pak, long key) {
        try {
            return new Map { ["payload"] = Convert.ToBase64String(pak.Read(key)) };
        } catch (PakException error) {
            return new Map { ["error"] = error.Message };
        }
    }
}
