// A small deduplicating bake on System.IO alone.
//
// A pak is its table's length, the table, the table's SHA-256, and then the blobs.

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Security.Cryptography;

// Its message is "stale", "corrupt" or "missing".
class PakException : Exception {
    public PakException(string kind) : base(kind) {}
}

interface ISource {
    long Iteration { get; }
    // A key is an asset type in the high 32 bits, and a file id in the low.
    IEnumerable<long> Keys { get; }
    // Keys with one identity have one payload.
    string Identity(long key);
    byte[] Extract(long key);
}

static class Baker {
    public static void Bake(string destination, ISource source, long version) {
        string temporary = destination + "." + Guid.NewGuid().ToString("N") + ".tmp";
        byte[] pak = Pack(source, version);
        try {
            using (var file = new FileStream(temporary, FileMode.CreateNew)) {
                file.Write(pak, 0, pak.Length);
                file.Flush(flushToDisk: true);
            }
            if (!File.ReadAllBytes(temporary).SequenceEqual(pak)) throw new IOException("the file came back changed");
            if (File.Exists(destination)) File.Replace(temporary, destination, null);
            else MoveOrReplace(temporary, destination);
        } finally {
            File.Delete(temporary);
        }
    }

    // Another bake may have put a file there since we looked.
    static void MoveOrReplace(string temporary, string destination) {
        try {
            File.Move(temporary, destination);
        } catch (IOException) when (File.Exists(destination)) {
            File.Replace(temporary, destination, null);
        }
    }

    static byte[] Pack(ISource source, long version) {
        MemoryStream table = new MemoryStream(), blobs = new MemoryStream();
        var rows = new BinaryWriter(table);
        var stored = new Dictionary<string, Blob>();
        rows.Write(version);
        rows.Write(source.Iteration);
        foreach (long key in source.Keys.OrderBy(key => key)) {
            string identity = source.Identity(key);
            if (!stored.ContainsKey(identity)) {
                byte[] payload = source.Extract(key);
                stored[identity] = new Blob { Offset = (int)blobs.Length, Length = payload.Length, Hash = Pak.Hash(payload) };
                blobs.Write(payload, 0, payload.Length);
            }
            rows.Write(key);
            rows.Write(stored[identity].Offset);
            rows.Write(stored[identity].Length);
            rows.Write(stored[identity].Hash);
        }
        byte[] bytes = table.ToArray();
        var pak = new MemoryStream();
        foreach (byte[] part in new[] { BitConverter.GetBytes(bytes.Length), bytes, Pak.Hash(bytes), blobs.ToArray() })
            pak.Write(part, 0, part.Length);
        return pak.ToArray();
    }
}

struct Blob {
    public int Offset, Length;
    public byte[] Hash;
}

class Pak {
    const int HashBytes = 32;
    static readonly SHA256 Sha256 = SHA256.Create();
    public readonly SortedDictionary<long, Blob> Rows = new SortedDictionary<long, Blob>();
    readonly byte[] bytes;
    readonly int start;

    public static byte[] Hash(byte[] data) => Sha256.ComputeHash(data);

    public Pak(string path, long version, long iteration) {
        bytes = File.ReadAllBytes(path);
        byte[] table = Slice(4, BitConverter.ToInt32(Slice(0, 4), 0));
        if (!Hash(table).SequenceEqual(Slice(4 + table.Length, HashBytes))) throw new PakException("corrupt");
        start = 4 + table.Length + HashBytes;
        var rows = new BinaryReader(new MemoryStream(table));
        if (rows.ReadInt64() != version || rows.ReadInt64() != iteration) throw new PakException("stale");
        while (rows.BaseStream.Position < table.Length)
            Rows[rows.ReadInt64()] = new Blob { Offset = rows.ReadInt32(), Length = rows.ReadInt32(), Hash = rows.ReadBytes(HashBytes) };
    }

    public byte[] Read(long key) {
        if (!Rows.ContainsKey(key)) throw new PakException("missing");
        byte[] payload = Slice(start + Rows[key].Offset, Rows[key].Length);
        if (!Hash(payload).SequenceEqual(Rows[key].Hash)) throw new PakException("corrupt");
        return payload;
    }

    byte[] Slice(int offset, int length) {
        if (length < 0 || length > bytes.Length - offset) throw new PakException("corrupt");
        var slice = new byte[length];
        Array.Copy(bytes, offset, slice, 0, length);
        return slice;
    }
}
