// Plugs SaveSlots.cs into the `saves` suite. `fe-conformance explain saves` describes every operation.
using System;
using System.IO;
using FeConformance;

class Program : SavesAdapter
{
    static void Main() => Loop.Serve(() => new Program());

    // Claim "durable" too if your engine syncs the directory, which takes native code.
    public override string[] Capabilities => new[] { "checksums", "autosave" };

    // Each case and each restart gets a new adapter. The engine must write only inside Directory.
    SaveSlots slots;
    public override void Start() => slots = new SaveSlots(Directory);

    public override void Save(string slot, string data) => Typed(() => slots.Save(slot, data));
    public override void Delete(string slot) => Typed(() => slots.Delete(slot));
    public override string Load(string slot) => slots.TryLoad(slot, out string data) ? data : throw Errors.Corrupt();
    public override void Close() { }

    // Only one of Errors is expected. Any other exception counts as a crash.
    static void Typed(Action action)
    {
        try { action(); }
        catch (Exception error) when (error is IOException || error is UnauthorizedAccessException) { throw Errors.Failed(error.Message); }
    }
}
