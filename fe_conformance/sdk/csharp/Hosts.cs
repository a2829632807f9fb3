// What an engine is given in place of the platform: a clock, a store and a source of game data.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading;

namespace FeConformance
{
    /// <summary>Virtual milliseconds, and timers. Time passes only in a step that says so.</summary>
    public sealed class Clock
    {
        const int MostFirings = 1000000;
        sealed class Timer { public double Due; public double? Period; public Action Callback; }
        readonly SortedDictionary<int, Timer> timers = new SortedDictionary<int, Timer>();
        int handles;

        internal Clock(double now) { Now = now; }

        public double Now { get; private set; }
        public int After(double ms, Action callback) => Arm(ms, null, callback);
        public int Every(double ms, Action callback) => Arm(ms, ms, callback);
        public void Cancel(int handle) => timers.Remove(handle);

        /// <summary>Fires, each at its own time, the timers that fall due up to and including the end.</summary>
        public void Advance(double ms)
        {
            double end = Now + ms;
            for (int firings = 0; timers.Count > 0; firings++)
            {
                var next = timers.Aggregate((first, other) => other.Value.Due < first.Value.Due ? other : first);
                if (next.Value.Due > end) break;
                if (firings == MostFirings) throw new InvalidOperationException("timers fired a million times in one wait");
                Now = next.Value.Due;
                if (next.Value.Period == null) timers.Remove(next.Key);
                else next.Value.Due += next.Value.Period.Value;
                next.Value.Callback();
            }
            Now = end;
        }

        int Arm(double ms, double? period, Action callback)
        {
            timers[++handles] = new Timer { Due = Now + Math.Max(ms, 0), Period = period, Callback = callback };
            return handles;
        }
    }

    /// <summary>Text by key, like PlayerPrefs. While it is broken it throws IOException.</summary>
    public sealed class Store
    {
        readonly Dictionary<string, string> values;
        readonly Session session;
        bool readsFail, writesFail;

        internal Store(Dictionary<string, string> values, Session session)
        {
            this.values = values;
            this.session = session;
        }

        /// <summary>Null if there is no such key.</summary>
        public string Get(string key)
        {
            Refuse(readsFail, "read");
            return values.TryGetValue(key, out string value) ? value : null;
        }

        public string[] Keys()
        {
            Refuse(readsFail, "read");
            return values.Keys.ToArray();
        }

        public void Set(string key, string value)
        {
            Refuse(writesFail, "write");
            values[key] = value ?? throw new ArgumentNullException(nameof(value));
            session.Effect("write", session.Clock.Now, key, value);
        }

        public void Remove(string key)
        {
            Refuse(writesFail, "write");
            values.Remove(key);
            session.Effect("remove", session.Clock.Now, key);
        }

        internal void Break(bool reads, bool writes)
        {
            readsFail = reads;
            writesFail = writes;
        }

        void Refuse(bool failing, string access)
        {
            if (!failing) return;
            session.Effect("refuse", session.Clock.Now, access);
            throw new IOException($"the store refuses to {access}");
        }
    }

    /// <summary>A cell's tuple. Equal tuples are equal keys.</summary>
    public sealed class Geometry
    {
        public readonly long Environment, Structure;
        public readonly long[] Surfaces;
        readonly string text;

        public Geometry(long environment, long structure, long[] surfaces)
        {
            Environment = environment;
            Structure = structure;
            Surfaces = surfaces;
            text = $"{environment} {structure} {string.Join(",", surfaces)}";
        }

        public static Geometry From(Json[] sent) => new Geometry((long)sent[0], (long)sent[1], sent[2].ToArray(it => (long)it));
        public override string ToString() => text;
        public override bool Equals(object other) => (other as Geometry)?.text == text;
        public override int GetHashCode() => text.GetHashCode();
    }

    /// <summary>The game's data for one bake of the pak suite. Any thread may call it, and a call may throw
    /// IOException.</summary>
    public sealed class Source : IDisposable
    {
        public readonly long Iteration, CellType;
        /// <summary>File ids, in no particular order.</summary>
        public readonly long[] Cells;
        /// <summary>Each is an asset type and a file id.</summary>
        public readonly long[][] Assets;
        readonly Session session;
        readonly Json sent, plan;
        readonly Geometry[] tuples;
        readonly Dictionary<long, Geometry> headers = new Dictionary<long, Geometry>();
        readonly Dictionary<Geometry, int> places = new Dictionary<Geometry, int>();
        readonly Dictionary<string, string> assets = new Dictionary<string, string>();
        readonly HashSet<string> askedHeaders = new HashSet<string>(), askedPayloads = new HashSet<string>();
        readonly object gate = new object();
        long calls, headerCalls, late, extracted, stallMs;
        bool cancelled, idsUnread;
        string failing;

        public Source(Session session, Json source, Json plan)
        {
            this.session = session;
            this.plan = plan;
            sent = source;
            Iteration = (long)sent["iteration"];
            CellType = (long)sent["cell_type"];
            Cells = sent["cells"].ToArray(it => (long)it);
            Assets = sent["assets"].ToArray(it => new[] { (long)it[0], (long)it[1] });
            tuples = sent["tuples"].ToArray(it => Geometry.From(it.ToArray(part => part)));
            for (int i = 0; i < tuples.Length; i++) places[tuples[i]] = i;
            for (int i = 0; i < Cells.Length; i++) headers[Cells[i]] = tuples[(long)sent["cell_tuples"][i]];
            for (int i = 0; i < Assets.Length; i++) assets[string.Join(" ", Assets[i])] = (string)sent["assets"][i][2];
            stallMs = (long)sent["stall_ms"];
            idsUnread = !sent["ids"].IsNull;
        }

        /// <summary>Whether the bake is to stop.</summary>
        public bool Cancelled
        {
            get
            {
                // While a bake is held at a file call, the harness can reach it only through the disk.
                string file = (string)plan["cancel_file"];
                if (File.Exists(file))
                {
                    cancelled = true;
                    File.Delete(file);
                }
                return cancelled;
            }
        }

        /// <summary>Under host-identity: unless this is null, the bake must use it in place of its own hash.</summary>
        public long? Identity(Geometry tuple)
        {
            idsUnread = false;
            return sent["ids"].IsNull ? (long?)null : (long)sent["ids"][places[tuple]];
        }

        public Geometry Header(long fileId)
        {
            Call("header", fileId.ToString());
            return headers[fileId];
        }

        public byte[] Extract(Geometry tuple)
        {
            Call("extract", tuple.ToString());
            lock (gate)
            {
                // The first call lets two others overtake it, so that they finish in another order than they began.
                long end = System.Environment.TickCount + stallMs;
                stallMs = 0;
                for (long left; extracted < Math.Min(2, places.Count - 1) && (left = end - System.Environment.TickCount) > 0;)
                    Monitor.Wait(gate, (int)left);
                extracted++;
                Monitor.PulseAll(gate);
            }
            return Convert.FromBase64String((string)sent["payloads"][places[tuple]]);
        }

        public byte[] ExtractAsset(long[] key)
        {
            Call("asset", string.Join(" ", key));
            return Convert.FromBase64String(assets[string.Join(" ", key)]);
        }

        public void Dispose()
        {
            session.Effect("source", headerCalls, askedHeaders.Count, calls - headerCalls, askedPayloads.Count, late);
            if (idsUnread) session.Effect("ids_unread");
        }

        void Call(string kind, string subject)
        {
            subject = $"{kind} {subject}";
            // Held through a pause too, so that other workers wait at their next call.
            lock (gate)
            {
                (kind == "header" ? askedHeaders : askedPayloads).Add(subject);
                if (kind == "header") headerCalls++;
                if (Cancelled) late++;
                if (++calls == (plan["at"].IsNull ? 0 : (long)plan["at"]))
                {
                    Json answer = session.Pause(new { call = calls, kind });
                    cancelled |= !answer["cancel"].IsNull && (bool)answer["cancel"];
                    if ((string)answer["do"] == "fail")
                    {
                        session.Effect("fault", calls, kind, "");
                        failing = subject;
                    }
                }
                // Bad data stays bad, so that an engine which retries still has to report it.
                if (subject == failing) throw new IOException("the source cannot be read");
            }
        }
    }
}
