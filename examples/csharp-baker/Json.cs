// As much JSON as the adapter needs, since Debian's mono-mcs brings no library for it.

using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text.RegularExpressions;

static class Json {
    public static object Read(string text) {
        int at = 0;
        return Value(text, ref at);
    }

    public static string Write(object value) {
        if (value is string) return "\"" + string.Concat(((string)value).Select(Escape)) + "\"";
        var map = value as Dictionary<string, object>;
        if (map != null) return "{" + string.Join(",", map.Select(it => Write(it.Key) + ":" + Write(it.Value))) + "}";
        var list = value as IEnumerable;
        return list != null ? "[" + string.Join(",", list.Cast<object>().Select(Write)) + "]" : value.ToString();
    }

    static string Escape(char c) => c < ' ' || c > '~' || c == '"' || c == '\\' ? $"\\u{(int)c:x4}" : c.ToString();

    // Whether another item follows, before the bracket that closes a list or a map.
    static bool More(string text, ref int at) {
        while (" ,:".IndexOf(text[at]) >= 0) at++;
        if (text[at] != ']' && text[at] != '}') return true;
        at++;
        return false;
    }

    static object Value(string text, ref int at) {
        int start = at++;
        if (text[start] == '[' || text[start] == '{') {
            var items = new List<object>();
            while (More(text, ref at)) items.Add(Value(text, ref at));
            if (text[start] == '[') return items;
            return Enumerable.Range(0, items.Count / 2).ToDictionary(i => (string)items[2 * i], i => items[2 * i + 1]);
        }
        if (text[start] == '"') {
            while (text[at] != '"') at += text[at] == '\\' ? 2 : 1;
            return Regex.Unescape(text.Substring(start + 1, at++ - start - 1));
        }
        while (" ,]}".IndexOf(text[at]) < 0) at++;
        string word = text.Substring(start, at - start);
        long integer;
        if (long.TryParse(word, out integer)) return integer;
        if (word == "null") return null;
        if (word == "true" || word == "false") return word == "true";
        return double.Parse(word, CultureInfo.InvariantCulture);
    }
}
