//! A cache that calls the standard library and knows nothing of the harness. A file's modification time says when
//! its entry was last used. It takes one command a line, and answers each with a line.

use std::collections::hash_map::DefaultHasher;
use std::fs::{self, File};
use std::hash::{Hash, Hasher};
use std::path::Path;
use std::time::SystemTime;

fn checksum(name: &str, record: &str) -> String {
    let mut hasher = DefaultHasher::new();
    (name, record).hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

/// A record is "SIZE SIM_TIME HEXADECIMAL". Its file has a line with a checksum and the numbers, and then the bytes.
fn store(folder: &Path, name: &str, record: &str) -> std::io::Result<()> {
    let (numbers, value) = record.rsplit_once(' ').unwrap();
    let mut data = format!("{} {numbers}\n", checksum(name, record)).into_bytes();
    data.extend((0..value.len()).step_by(2).map(|at| u8::from_str_radix(&value[at..at + 2], 16).unwrap()));
    fs::create_dir_all(folder)?;
    fs::write(folder.join(name), data)
}

fn load(folder: &Path, name: &str) -> Option<String> {
    let data = fs::read(folder.join(name)).ok()?;
    let (head, value) = data.split_at(data.iter().position(|&byte| byte == b'\n')?);
    let (sum, numbers) = std::str::from_utf8(head).ok()?.split_once(' ')?;
    let record = format!("{numbers} {}", value[1..].iter().map(|byte| format!("{byte:02x}")).collect::<String>());
    (sum == checksum(name, &record)).then_some(record)
}

fn number(text: &str, place: usize) -> i64 {
    text.split(' ').nth(place).unwrap().parse().unwrap()
}

fn main() {
    let args: Vec<String> = std::env::args().collect();
    let folder = Path::new(&args[1]);
    let [budget, idle, ttl] = [2, 3, 4].map(|place| number(&args[place], 0));
    let touches = args[5] == "touch";
    for line in std::io::stdin().lines().map(Result::unwrap) {
        let words: Vec<&str> = line.splitn(4, ' ').collect();
        let is_fresh = |name: &str, record: &str| {
            !name.ends_with(".sim") || (0..=ttl).contains(&(number(&line, 1) - number(record, 1)))
        };
        let mut answer = String::new();
        match words[..] {
            ["get", _, name] => {
                if let Some(record) = load(folder, name).filter(|record| is_fresh(name, record)) {
                    if touches {
                        let _ = File::open(folder.join(name)).and_then(|file| file.set_modified(SystemTime::now()));
                    }
                    answer = record;
                }
            }
            ["put", _, name, record] => drop(store(folder, name, record)),
            [command, _] => {
                let files = fs::read_dir(folder).into_iter().flatten().flatten();
                let mut files: Vec<_> = files
                    .filter_map(|it| Some((it.metadata().ok()?.modified().ok()?, it.file_name().into_string().ok()?)))
                    .collect();
                files.sort();
                let mut room = budget;
                for (used, name) in files.iter().rev() {
                    let keep = load(folder, name).is_some_and(|record| {
                        if !name.ends_with(".geometry") {
                            return is_fresh(name, &record);
                        }
                        room -= number(&record, 0);
                        room >= 0 && used.elapsed().unwrap_or_default().as_secs() as i64 <= idle
                    });
                    if !keep || command == "clear" {
                        let _ = fs::remove_file(folder.join(name));
                    }
                }
            }
            _ => panic!("unknown command"),
        }
        println!("{answer}");
    }
}
