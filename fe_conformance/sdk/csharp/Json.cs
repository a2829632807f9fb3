// JSON with no package, so that the SDK drops into Unity, Godot and .NET as it is.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace FeConformance
{
    /// <summary>A value that is sent as another, such as a record as its fields.</summary>
    public interface IJson
    {
        object ToJson();
    }

    /// <summary>A value from the harness. Cast it to long, double, bool or string, or index it.</summary>
    public struct Json : IJson
    {
        static readonly CultureInfo Plain = CultureInfo.InvariantCulture;
        readonly object value;

        Json(object value) { this.value = value; }

        /// <summary>Anything that can be sent, for a field whose type the spec leaves open. It cannot be indexed.</summary>
        public static Json Of(object value) => new Json(value);

        public bool IsNull => value == null;
        public object ToJson() => value;
        public Json this[int index] => ((List<Json>)value)[index];

        /// <summary>A field. It is null if it is missing, or if this is null.</summary>
        public Json this[string key] =>
            value != null && ((Dictionary<string, Json>)value).TryGetValue(key, out Json found) ? found : default(Json);

        public static explicit operator long(Json json) => Convert.ToInt64(json.value ?? throw Missing());
        public static explicit operator double(Json json) => Convert.ToDouble(json.value ?? throw Missing());
        public static explicit operator bool(Json json) => (bool)(json.value ?? throw Missing());
        public static explicit operator string(Json json) => (string)json.value;

        static Exception Missing() => new InvalidCastException("the JSON value is null or missing");

        public T[] ToArray<T>(Func<Json, T> read) => ((List<Json>)value)?.ConvertAll(it => read(it)).ToArray();

        public Dictionary<string, T> ToMap<T>(Func<Json, T> read)
        {
            if (value == null) return null;
            var map = new Dictionary<string, T>();
            foreach (var field in (Dictionary<string, Json>)value) map[field.Key] = read(field.Value);
            return map;
        }

        public override string ToString() => Write(new StringBuilder(), value).ToString();

        /// <summary>Reads a line of the harness's, which is valid and has no spaces between its parts.</summary>
        internal static Json Parse(string text)
        {
            int at = 0;
            return Read(text, ref at);
        }

        static Json Read(string text, ref int at)
        {
            switch (text[at])
            {
                case '"': return new Json(ReadText(text, ref at));
                case 'n': at += 4; return default(Json);
                case 't': at += 4; return new Json(true);
                case 'f': at += 5; return new Json(false);
                case '[':
                    var items = new List<Json>();
                    while (More(text, ref at, ']')) items.Add(Read(text, ref at));
                    return new Json(items);
                case '{':
                    var fields = new Dictionary<string, Json>();
                    while (More(text, ref at, '}'))
                    {
                        string key = ReadText(text, ref at);
                        at++;
                        fields[key] = Read(text, ref at);
                    }
                    return new Json(fields);
                default: return new Json(ReadNumber(text, ref at));
            }
        }

        // Steps over an opening bracket or a comma, or else over the closing bracket.
        static bool More(string text, ref int at, char closing)
        {
            if (text[at++] == closing) return false;
            if (text[at] != closing) return true;
            at++;
            return false;
        }

        static object ReadNumber(string text, ref int at)
        {
            // Most numbers are small and whole, and the library's parser is slow for those.
            int start = at;
            long small = 0;
            while (text[at] >= '0' && text[at] <= '9' && at - start < 18) small = 10 * small + (text[at++] - '0');
            if (text[at] == ',' || text[at] == ']' || text[at] == '}') return small;
            while (text[at] != ',' && text[at] != ']' && text[at] != '}') at++;
            string digits = text.Substring(start, at - start);
            if (long.TryParse(digits, NumberStyles.AllowLeadingSign, Plain, out long whole)) return whole;
            if (ulong.TryParse(digits, NumberStyles.None, Plain, out ulong large)) return large;
            return double.Parse(digits, NumberStyles.Float, Plain);
        }

        static string ReadText(string text, ref int at)
        {
            StringBuilder built = null;
            for (int start = ++at; ; at++)
            {
                if (text[at] == '"')
                {
                    string rest = text.Substring(start, at++ - start);
                    return built == null ? rest : built.Append(rest).ToString();
                }
                if (text[at] != '\\') continue;
                built = (built ?? new StringBuilder()).Append(text, start, at++ - start);
                int known = "bfnrt".IndexOf(text[at]);
                if (text[at] == 'u') built.Append((char)Convert.ToInt32(text.Substring((at += 4) - 3, 4), 16));
                else built.Append(known < 0 ? text[at] : "\b\f\n\r\t"[known]);
                start = at + 1;
            }
        }

        /// <summary>Takes numbers, texts, collections and anonymous objects. Bytes are sent as Base64.</summary>
        internal static StringBuilder Write(StringBuilder line, object value)
        {
            if (value == null) return line.Append("null");
            if (value is string text) return WriteText(line, text);
            if (value is long whole) return line.Append(whole.ToString(Plain));
            if (value is bool truth) return line.Append(truth ? "true" : "false");
            if (value is IJson wrapped) return Write(line, wrapped.ToJson());
            if (value is byte[] bytes) return line.Append('"').Append(Convert.ToBase64String(bytes)).Append('"');
            if (value is char || value is Enum) return WriteText(line, value.ToString());
            if (value is double || value is float) return WriteNumber(line, Convert.ToDouble(value));
            if (value is decimal || value.GetType().IsPrimitive) return line.Append(Convert.ToString(value, Plain));
            if (value is IDictionary map)
            {
                line.Append('{');
                foreach (DictionaryEntry field in map)
                    Write(WriteText(line, Convert.ToString(field.Key, Plain)).Append(':'), field.Value).Append(',');
                return Close(line, '}');
            }
            if (value is IEnumerable items)
            {
                line.Append('[');
                foreach (object item in items) Write(line, item).Append(',');
                return Close(line, ']');
            }
            if (!value.GetType().Name.Contains("Anon"))
                throw new ArgumentException($"a {value.GetType().Name} cannot be sent as JSON");
            line.Append('{');
            foreach (var field in value.GetType().GetProperties())
                Write(WriteText(line, field.Name).Append(':'), field.GetValue(value, null)).Append(',');
            return Close(line, '}');
        }

        static StringBuilder Close(StringBuilder line, char bracket)
        {
            if (line[line.Length - 1] == ',') line.Length--;
            return line.Append(bracket);
        }

        static StringBuilder WriteNumber(StringBuilder line, double number)
        {
            if (double.IsNaN(number) || double.IsInfinity(number)) throw new ArgumentException($"JSON has no {number}");
            // "R" does not always come back as the same number on older runtimes.
            return line.Append(number.ToString("G17", Plain));
        }

        static StringBuilder WriteText(StringBuilder line, string text)
        {
            line.Append('"');
            foreach (char letter in text)
            {
                if (letter < ' ' || letter == '"' || letter == '\\') line.Append("\\u").Append(((int)letter).ToString("x4"));
                else line.Append(letter);
            }
            return line.Append('"');
        }
    }
}
