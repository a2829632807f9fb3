// A small deduplicating bake that conforms. Put your own in its place.
//
// A pak is its blobs, a table, and the table's place and checksum. Every number has 64 bits.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using FeConformance;

class Pak
{
    const int TrailerBytes = 16, HeadNumbers = 2, RowNumbers = 5;

    public long Version, Iteration;
    public long[][] Keys;
    byte[] bytes;
    // Each key's row: asset type, file id, offset, length and checksum.
    readonly Dictionary<long, long[]> rows = new Dictionary<long, long[]>();

    public static void Bake(string path, Source source, long version)
    {
        var file = new BinaryWriter(new MemoryStream());
        var table = new List<long> { version, source.Iteration };
        var blobs = new Dictionary<object, long[]>();
        Action<long, long, object, Func<byte[]>> add = (type, fileId, id, extract) =>
        {
            if (!blobs.ContainsKey(id))
            {
                byte[] payload = extract();
                blobs[id] = new[] { file.BaseStream.Position, payload.Length, Checksum(payload, 0, payload.Length) };
                file.Write(payload);
            }
            table.AddRange(new[] { type, fileId }.Concat(blobs[id]));
            if (source.Cancelled) throw new OperationCanceledException();
        };
        // Going in order of key makes the file the same whatever order the source has.
        foreach (long fileId in source.Cells.OrderBy(it => it))
        {
            Geometry tuple = source.Header(fileId);
            add(source.CellType, fileId, tuple, () => source.Extract(tuple));
        }
        foreach (long[] key in source.Assets.OrderBy(it => KeyOf(it[0], it[1])))
            add(key[0], key[1], key, () => source.ExtractAsset(key));

        long start = file.BaseStream.Position;
        table.ForEach(file.Write);
        var stream = (MemoryStream)file.BaseStream;
        long checksum = Checksum(stream.GetBuffer(), start, stream.Length - start);
        file.Write(start);
        file.Write(checksum);
        Publish(path, stream.ToArray());
    }

    // The old pak stays until a whole, checked new one is renamed over it.
    static void Publish(string path, byte[] bytes)
    {
        string temporary = $"{path}.{Guid.NewGuid():N}.tmp";
        try
        {
            using (var file = new FileStream(temporary, FileMode.CreateNew))
            {
                file.Write(bytes, 0, bytes.Length);
                file.Flush(flushToDisk: true);
            }
            if (!File.ReadAllBytes(temporary).SequenceEqual(bytes)) throw new IOException("the pak was not written whole");
            // Move refuses an existing file, which another bake may make at any moment. Replace needs one.
            try { File.Move(temporary, path); }
            catch (IOException) when (File.Exists(path) && File.Exists(temporary)) { File.Replace(temporary, path, null); }
        }
        finally
        {
            File.Delete(temporary);
        }
    }

    /// <summary>Null if the file is missing or damaged.</summary>
    public static Pak Open(string path)
    {
        byte[] bytes = File.Exists(path) ? File.ReadAllBytes(path) : new byte[0];
        int end = bytes.Length - TrailerBytes;
        long start = end < 0 ? -1 : BitConverter.ToInt64(bytes, end);
        if (start < 0 || start > end - 8 * HeadNumbers) return null;
        if (Checksum(bytes, start, end - start) != BitConverter.ToInt64(bytes, end + 8)) return null;
        Func<int, long> number = index => BitConverter.ToInt64(bytes, (int)start + 8 * index);
        var pak = new Pak { bytes = bytes, Version = number(0), Iteration = number(1) };
        for (int at = HeadNumbers; at < (end - start) / 8; at += RowNumbers)
            pak.rows[KeyOf(number(at), number(at + 1))] = Enumerable.Range(at, RowNumbers).Select(number).ToArray();
        pak.Keys = pak.rows.Values.Select(row => new[] { row[0], row[1] }).ToArray();
        return pak;
    }

    public bool Has(long type, long fileId) => rows.ContainsKey(KeyOf(type, fileId));

    /// <summary>Null if the payload is damaged.</summary>
    public byte[] Read(long type, long fileId)
    {
        long[] row = rows[KeyOf(type, fileId)];
        if (Checksum(bytes, row[2], row[3]) != row[4]) return null;
        var payload = new byte[row[3]];
        Array.Copy(bytes, row[2], payload, 0, row[3]);
        return payload;
    }

    static long KeyOf(long type, long fileId) => type << 32 | fileId;

    // FNV-1a.
    static long Checksum(byte[] bytes, long start, long length)
    {
        ulong hash = 0xcbf29ce484222325;
        for (long at = start; at < start + length; at++) hash = (hash ^ bytes[at]) * 0x100000001b3;
        return (long)hash;
    }
}
