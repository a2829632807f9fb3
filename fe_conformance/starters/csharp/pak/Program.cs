// Plugs Pak.cs into the `pak` suite. `fe-conformance explain pak` describes every operation.
using System;
using System.IO;
using System.Linq;
using FeConformance;

class Program : PakAdapter
{
    static void Main() => Loop.Serve(() => new Program());

    // The whole tuple is its id, so two tuples never collide.
    public override string[] Identity(Json[][] tuples) => tuples.Select(it => Geometry.From(it).ToString()).ToArray();

    // The source lists Cells and Assets, and has Header, Extract and ExtractAsset.
    public override object Bake(string name, long version, long workers, Source source)
    {
        // Only one of Errors is expected. Any other exception counts as a crash.
        try { Pak.Bake(Path.Combine(Directory, name), source, version); }
        catch (OperationCanceledException) { throw Errors.Cancelled(); }
        catch (Exception error) when (error is IOException || error is UnauthorizedAccessException) { throw Errors.Failed(error.Message); }
        return null;
    }

    // A key is an asset type and a file id.
    public override ReadResult Read(string name, long version, long iteration, Json[][] keys)
    {
        Pak pak = Pak.Open(Path.Combine(Directory, name)) ?? throw Errors.Corrupt();
        if (pak.Version != version || pak.Iteration != iteration) throw Errors.Stale();
        return new ReadResult { Keys = pak.Keys, Reads = keys.Select(key => ReadOne(pak, (long)key[0], (long)key[1])).ToArray() };
    }

    static ReadResultReadsItem ReadOne(Pak pak, long type, long fileId)
    {
        if (!pak.Has(type, fileId)) return new ReadResultReadsItem { Error = "missing" };
        byte[] payload = pak.Read(type, fileId);
        if (payload == null) return new ReadResultReadsItem { Error = "corrupt" };
        return new ReadResultReadsItem { Payload = Convert.ToBase64String(payload) };
    }
}
