// Small save slots that conform. Put your own in their place.
using System;
using System.IO;
using System.Linq;
using System.Security.Cryptography;
using System.Text;

class SaveSlots
{
    const int DigestBytes = 32;
    readonly string folder;

    public SaveSlots(string folder) { this.folder = folder; }

    public void Save(string slot, string data)
    {
        string path = PathOf(slot), temporary = path + ".tmp";
        // Mono's File.Move links and then unlinks, so after a kill this name may be the save's own file.
        File.Delete(temporary);
        using (var file = new FileStream(temporary, FileMode.CreateNew))
        {
            byte[] text = Encoding.UTF8.GetBytes(data);
            file.Write(Digest(slot, text), 0, DigestBytes);
            file.Write(text, 0, text.Length);
            // Without this, a power cut can keep the rename below and lose what was written.
            file.Flush(flushToDisk: true);
        }
        // Deleting the old file first would leave a moment with no save at all.
        if (File.Exists(path)) File.Replace(temporary, path, null);
        else File.Move(temporary, path);
    }

    public void Delete(string slot) => File.Delete(PathOf(slot));

    /// <summary>False if the save is damaged. With no save, the data is null.</summary>
    public bool TryLoad(string slot, out string data)
    {
        data = null;
        if (!File.Exists(PathOf(slot))) return true;
        byte[] record = File.ReadAllBytes(PathOf(slot)), text = new byte[Math.Max(0, record.Length - DigestBytes)];
        Array.Copy(record, record.Length - text.Length, text, 0, text.Length);
        data = Encoding.UTF8.GetString(text);
        return record.Take(DigestBytes).SequenceEqual(Digest(slot, text));
    }

    // A hash is a safe file name, whatever the slot is called.
    string PathOf(string slot) => Path.Combine(folder, BitConverter.ToString(Digest(slot, new byte[0]), 0, 12).Replace("-", ""));

    static byte[] Digest(string slot, byte[] text)
    {
        using (var hash = SHA256.Create())
        {
            byte[] name = Encoding.UTF8.GetBytes($"{slot.Length}:{slot}");
            hash.TransformBlock(name, 0, name.Length, null, 0);
            hash.TransformFinalBlock(text, 0, text.Length);
            return hash.Hash;
        }
    }
}
