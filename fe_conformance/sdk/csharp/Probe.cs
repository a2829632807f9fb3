// Lets `fe-conformance doctor` work each host directly, with no engine in between.
using System;
using System.Collections.Generic;
using System.Linq;

namespace FeConformance
{
    sealed class Probe : Adapter
    {
        public const string Name = "sdk.probe";
        readonly Dictionary<string, int> timers = new Dictionary<string, int>();

        public override string Suite => Name;

        public override IEnumerable<string> Operations =>
            "echo begun reject crash pause now after every cancel wait get set remove keys break_store bake".Split(' ');

        public override object Serve(string op, Json args)
        {
            string key = (string)args["key"];
            switch (op)
            {
                case "echo": return args["value"];
                case "begun": return new { profile = Session.Profile, @params = Session.Params, directory = Directory };
                case "reject": throw new Rejected((string)args["type"], (string)args["message"], args["details"]);
                case "crash": Store.Set(key, ""); throw new InvalidOperationException("as asked");
                case "pause": return Session.Pause(args["where"]);
                case "now": return Clock.Now;
                case "after": timers[key] = Clock.After((double)args["ms"], () => Store.Set(key, "")); return null;
                case "every": timers[key] = Clock.Every((double)args["ms"], () => Store.Set(key, "")); return null;
                case "cancel": Clock.Cancel(timers[key]); return null;
                case "get": return Store.Get(key);
                case "set": Store.Set(key, (string)args["value"]); return null;
                case "remove": Store.Remove(key); return null;
                case "keys": return Store.Keys().OrderBy(it => it, StringComparer.Ordinal);
                case "bake": return Bake(args);
                default: return base.Serve(op, args);
            }
        }

        object Bake(Json args)
        {
            using (var source = new Source(Session, args["source"], args["plan"]))
            {
                var payloads = source.Cells.Select(source.Header).ToList().Select(source.Extract).ToList();
                payloads.AddRange(source.Assets.Select(source.ExtractAsset));
                return new { payloads, cancelled = source.Cancelled };
            }
        }
    }
}
