// The base of every C# adapter, and the adapter's side of the protocol.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Text;

namespace FeConformance
{
    /// <summary>A typed error, one of those that the operation's spec lists. Any other exception is a crash.</summary>
    public class Rejected : Exception
    {
        public readonly string Type;
        public readonly object Details;

        public Rejected(string type, string message = null, object details = null) : base(message ?? type)
        {
            Type = type;
            Details = details;
        }
    }

    /// <summary>One life of one instance of the engine.</summary>
    public sealed class Session
    {
        public readonly string Profile, Directory;
        public readonly Json Params, Kept;
        public readonly Clock Clock;
        public readonly Store Store;
        readonly List<object[]> effects = new List<object[]>();
        readonly Func<object, Json> pause;

        internal Session(Json begin, Func<object, Json> pause)
        {
            this.pause = pause;
            Profile = (string)begin["profile"];
            Directory = (string)begin["directory"] ?? "";
            Params = begin["params"];
            Kept = begin["kept"];
            Clock = new Clock(Kept["now"].IsNull ? 0 : (double)Kept["now"]);
            Store = new Store(Kept["store"].ToMap(it => (string)it) ?? new Dictionary<string, string>(), this);
        }

        /// <summary>Records a call on the platform, as its name and fields. Any thread may call it.</summary>
        public void Effect(params object[] effect)
        {
            lock (effects) effects.Add(effect);
        }

        /// <summary>Tells the harness where this step stands, and blocks until it answers.</summary>
        public Json Pause(object where) => pause(where);

        internal void SendEffects(StringBuilder line)
        {
            lock (effects)
            {
                if (effects.Count > 0) Json.Write(line.Append(",\"effects\":"), effects);
                effects.Clear();
            }
        }
    }

    /// <summary>A suite's generated stubs extend this. A new one is made for every case and every restart.</summary>
    public abstract class Adapter
    {
        public Session Session { get; internal set; }
        /// <summary>The case's folder, if the suite has one. It is empty at first, and outlives restarts.</summary>
        public string Directory => Session.Directory;
        public Clock Clock => Session.Clock;
        public Store Store => Session.Store;

        /// <summary>The profiles claimed. Null claims all.</summary>
        public virtual string[] Profiles => null;
        public virtual string[] Capabilities => new string[0];
        /// <summary>The values that come with a capability, if it declares any.</summary>
        public virtual object Declares(string capability) => null;
        /// <summary>What the engine cannot change, such as new { seed_bits = 64 }.</summary>
        public virtual object Inputs => null;

        /// <summary>Build the engine here: the hosts are ready.</summary>
        public virtual void Start() { }
        /// <summary>Let go of threads and open files. This stands for a power cut, so it must save nothing.</summary>
        public virtual void Stop() { }

        public abstract string Suite { get; }
        /// <summary>The operations that the adapter has overridden.</summary>
        public abstract IEnumerable<string> Operations { get; }

        public virtual object Serve(string op, Json args)
        {
            if (op == "wait") Clock.Advance((double)args["ms"]);
            else if (op == "break_store") Store.Break((bool)args["reads"], (bool)args["writes"]);
            else throw new NotSupportedException($"the adapter has no operation {op}");
            return null;
        }

        protected bool Overrides(Type stubs, string method, params Type[] parameters) =>
            GetType().GetMethod(method, parameters).DeclaringType != stubs;
    }

    public sealed class Loop
    {
        static readonly Encoding Utf8 = new UTF8Encoding(false);
        readonly List<Func<Adapter>> makers;
        readonly TextReader requests;
        readonly Stream replies;
        readonly StringBuilder line = new StringBuilder();
        Adapter adapter;
        Session session;
        long id;

        /// <summary>Answers the harness until it goes. Give one maker a suite, or several whose profiles differ.</summary>
        public static void Serve(params Func<Adapter>[] makers) => new Loop(makers).Run();

        Loop(Func<Adapter>[] makers)
        {
            this.makers = makers.ToList();
            string port = Environment.GetEnvironmentVariable("FE_CONFORMANCE_PORT");
            Stream input;
            if (port == null)
            {
                input = Console.OpenStandardInput();
                replies = Console.OpenStandardOutput();
                Console.SetOut(Console.Error);
            }
            else
            {
                var client = new TcpClient(AddressFamily.InterNetwork) { NoDelay = true };
                client.Connect(IPAddress.Loopback, int.Parse(port));
                input = replies = client.GetStream();
                Send(line.Append(Environment.GetEnvironmentVariable("FE_CONFORMANCE_TOKEN")));
            }
            requests = new StreamReader(input, Utf8, false, 1 << 16);
        }

        void Run()
        {
            for (string text; (text = requests.ReadLine()) != null;)
            {
                Json request = Json.Parse(text), args = request["args"];
                string op = (string)request["op"];
                id = (long)request["id"];
                try
                {
                    if (op == "hello") Greet(args["suites"]);
                    else Reply("result", op == "begin" ? Begin(args) : adapter.Serve(op, args));
                }
                catch (Rejected error)
                {
                    Reply("error", new { type = error.Type, message = error.Message, details = error.Details });
                }
                catch (Exception error) when (op != "hello")
                {
                    Console.Error.WriteLine(error);
                    Reply("error", new { type = "uncaught", message = $"{error.GetType().Name}: {error.Message}" });
                }
            }
            adapter?.Stop();
        }

        void Greet(Json suites)
        {
            if (!suites[Probe.Name].IsNull) makers.Add(() => new Probe());
            var claims = makers.Select(make => make()).Select(it => new
            {
                suite = it.Suite,
                profiles = it.Profiles,
                operations = it.Operations,
                capabilities = it.Capabilities.ToDictionary(name => name, name => it.Declares(name) ?? new { }),
                inputs = it.Inputs ?? new { },
            });
            Send(Json.Write(line.Clear(), new { protocol = 1, claims }));
        }

        object Begin(Json args)
        {
            Adapter last = adapter;
            adapter = null;
            last?.Stop();
            session = new Session(args, Pause);
            var ofSuite = makers.Select(make => make()).Where(it => it.Suite == (string)args["suite"]).ToList();
            // As in the harness, a claim that names the profile wins over a claim of all.
            adapter = ofSuite.Find(it => it.Profiles?.Contains(session.Profile) == true) ?? ofSuite.First(it => it.Profiles == null);
            adapter.Session = session;
            adapter.Start();
            return null;
        }

        Json Pause(object where)
        {
            Reply("paused", where);
            string text = requests.ReadLine();
            // The harness is gone, and this may be a worker thread, which no exception would get out of.
            if (text == null) Environment.Exit(1);
            return Json.Parse(text)["args"];
        }

        void Reply(string key, object value)
        {
            Json.Write(line.Clear().Append("{\"id\":"), id);
            if (value != null) Json.Write(line.Append(",\"").Append(key).Append("\":"), value);
            session?.SendEffects(line);
            Send(line.Append('}'));
        }

        void Send(StringBuilder text)
        {
            byte[] bytes = Utf8.GetBytes(text.Append('\n').ToString());
            replies.Write(bytes, 0, bytes.Length);
            replies.Flush();
        }
    }
}
