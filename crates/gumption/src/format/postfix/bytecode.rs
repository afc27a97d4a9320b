//! `.btb`: postfix commands as bytes. The manual gives the layout.

use alloc::{boxed::Box, collections::BTreeMap, format, string::String, vec::Vec};
use core::time::Duration;

use gumption_script::{
    diagnostic::Diagnostic,
    value::{EntityId, Value},
};

use super::{
    command::{Command, Op},
    stack::Machine,
    writer,
};
use crate::{
    limits,
    tree::{Tree, TreeData},
};

/// No text starts with its first byte.
const MAGIC: &[u8] = b"\x89BTB";

/// Version 1 is the same but for the checksum. The two numbers differ in two bits, so no one flip turns the check off.
const VERSION: u64 = 2;

/// The first byte of each type of value.
mod tag {
    pub(super) const FALSE: u8 = 0;
    pub(super) const TRUE: u8 = 1;
    pub(super) const INT: u8 = 2;
    pub(super) const FLOAT: u8 = 3;
    pub(super) const TEXT: u8 = 4;
    pub(super) const DURATION: u8 = 5;
    pub(super) const VECTOR: u8 = 6;
    pub(super) const ENTITY: u8 = 7;
    pub(super) const KEY: u8 = 8;
    pub(super) const EXPRESSION: u8 = 9;
    pub(super) const VARIABLE: u8 = 10;
    pub(super) const RANGE: u8 = 11;
}

/// Whether a file is meant as bytecode. Its name counts only so that a damaged start is reported as that.
pub(crate) fn is_bytecode(name: &str, bytes: &[u8]) -> bool {
    bytes.first() == MAGIC.first()
        || bytes.get(1..5).is_some_and(|rest| rest[..3] == MAGIC[1..] && rest[3] < b'\t')
        || (name.ends_with(".btb") && (bytes.is_empty() || bytes.iter().any(|&byte| (1..b'\t').contains(&byte))))
}

pub(crate) fn read(name: &str, bytes: &[u8], data: &mut TreeData) -> Result<(), Diagnostic> {
    let mut reader = Reader { rest: bytes, strings: Vec::new(), copied: 0 };
    let refuse = |why: String, rest: &[u8]| {
        Diagnostic::error(format!("{name}, byte {}: {why}", rest.as_ptr().addr() - bytes.as_ptr().addr()))
    };
    let commands = reader.header().map_err(|why| refuse(why, reader.rest))?;
    let mut machine = Machine::new(data);
    for number in 1..=commands {
        let start = reader.rest;
        let command = reader.command().map_err(|why| refuse(format!("in command {number}, {why}"), start))?;
        machine.run(command, None).map_err(|error| refuse(error.message().into(), start))?;
    }
    if !reader.rest.is_empty() {
        return Err(refuse("the file goes on after its last command".into(), reader.rest));
    }
    machine.finish(name)
}

/// Whether two files hold the same strings and commands, whatever their versions.
#[cfg(feature = "save")]
pub(crate) fn is_same_tree(a: &[u8], b: &[u8]) -> bool {
    let [a, b] = [a, b].map(|rest| {
        let mut reader = Reader { rest, strings: Vec::new(), copied: 0 };
        reader.check_envelope().map(|()| reader.rest)
    });
    a.is_ok() && a == b
}

struct Reader<'a> {
    rest: &'a [u8],
    strings: Vec<&'a str>,
    /// Bytes of strings handed out. A small file could otherwise name a long one until memory ran out.
    copied: usize,
}

const TRUNCATED: &str = "the bytecode is truncated";

impl<'a> Reader<'a> {
    /// Checks the magic number, the version and the checksum, and leaves what is between them.
    fn check_envelope(&mut self) -> Result<(), String> {
        let file = self.rest;
        self.rest = self.rest.strip_prefix(MAGIC).ok_or(match self.rest {
            start if MAGIC.starts_with(start) => TRUNCATED,
            [0x89, b'B', b'T', b'S', ..] => "this is a save, not a tree",
            [0x89, b'B', b'T', b'R', ..] => "this is a recording, not a tree: `gumption replay` runs it",
            _ => "this is not gumption bytecode: the magic number is wrong",
        })?;
        match self.number()? {
            1 => Ok(()),
            VERSION => {
                let (contents, &checksum) = self.rest.split_last_chunk().ok_or(TRUNCATED)?;
                if crc32(&file[..file.len() - checksum.len()]) != u32::from_le_bytes(checksum) {
                    self.rest = &self.rest[contents.len()..];
                    return Err("the bytecode is damaged or truncated: its checksum is wrong".into());
                }
                self.rest = contents;
                Ok(())
            }
            version => {
                let age = if version > VERSION { "newer" } else { "unknown" };
                Err(format!(
                    "the bytecode is of the {age} version {version}, and this gumption reads versions 1 to {VERSION}"
                ))
            }
        }
    }

    /// Reads up to the first command, and returns how many there are.
    fn header(&mut self) -> Result<usize, String> {
        self.check_envelope()?;
        for _ in 0..self.count("strings")? {
            let length = self.count("bytes in a string")?;
            let (text, rest) = self.rest.split_at(length);
            self.strings.push(str::from_utf8(text).map_err(|_| "a string is not UTF-8")?);
            self.rest = rest;
        }
        self.count("commands")
    }

    fn bytes<const N: usize>(&mut self) -> Result<[u8; N], String> {
        let (&bytes, rest) = self.rest.split_first_chunk().ok_or(TRUNCATED)?;
        self.rest = rest;
        Ok(bytes)
    }

    fn number(&mut self) -> Result<u64, String> {
        let mut number = 0_u128;
        for shift in (0..64).step_by(7) {
            let [byte] = self.bytes()?;
            number |= u128::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return number.try_into().map_err(|_| "a number is too large".into());
            }
        }
        Err("a number is too large".into())
    }

    /// A count of things that take a byte or more each.
    fn count(&mut self, things: &str) -> Result<usize, String> {
        let (count, left) = (self.number()?, self.rest.len());
        let fitting = usize::try_from(count).ok().filter(|&count| count <= left);
        fitting.ok_or_else(|| format!("{TRUNCATED}, or a count is wrong: {count} {things} cannot fit in {left} bytes"))
    }

    fn string(&mut self) -> Result<&'a str, String> {
        let index = self.number()?;
        let text = usize::try_from(index).ok().and_then(|index| self.strings.get(index));
        let text = text.ok_or_else(|| format!("there is no string {index}"))?;
        self.copied += text.len();
        if self.copied > limits::FILE_BYTES {
            return Err(format!(
                "the strings add up to more than the file size limit of {} MB",
                limits::FILE_BYTES >> 20
            ));
        }
        Ok(text)
    }

    fn command(&mut self) -> Result<Command<'a>, String> {
        let [byte] = self.bytes()?;
        let op = Op::from_byte(byte).ok_or_else(|| format!("{byte} is no operation"))?;
        Ok(Command {
            op,
            name: if op.takes_name() { self.string()? } else { "" }.into(),
            count: if op.takes_count() { self.number()? } else { 0 },
            value: op.takes_value().then(|| self.value()).transpose()?,
        })
    }

    fn value(&mut self) -> Result<Value, String> {
        let Some(rest) = self.rest.strip_prefix(&[tag::RANGE]) else { return self.single() };
        self.rest = rest;
        Ok(Value::Range(Box::new([self.single()?, self.single()?])))
    }

    fn single(&mut self) -> Result<Value, String> {
        Ok(match self.bytes()? {
            [tag::FALSE] => false.into(),
            [tag::TRUE] => true.into(),
            [tag::INT] => self.number().map(|zigzag| (zigzag >> 1).cast_signed() ^ -(zigzag & 1).cast_signed())?.into(),
            [tag::FLOAT] => f64::from_le_bytes(self.bytes()?).into(),
            [tag::TEXT] => self.string()?.into(),
            [tag::DURATION] => Duration::from_nanos(self.number()?).into(),
            [tag::VECTOR] => [self.bytes()?, self.bytes()?, self.bytes()?].map(f32::from_le_bytes).into(),
            [tag::ENTITY] => EntityId(self.number()?).into(),
            [tag::KEY] => Value::Key(self.string()?.into()),
            [tag::EXPRESSION] => Value::Expression(self.string()?.into()),
            [tag::VARIABLE] => Value::Variable(self.string()?.into()),
            [other] => return Err(format!("{other} is no type of value here")),
        })
    }
}

pub(crate) fn can_hold(value: &Value) -> bool {
    let is_single = |value: &Value| match value {
        Value::Duration(duration) => u64::try_from(duration.as_nanos()).is_ok(),
        value => !matches!(value, Value::Object(_) | Value::Range(_)),
    };
    if let Value::Range(bounds) = value { bounds.iter().all(is_single) } else { is_single(value) }
}

/// Bytecode must be able to [hold](can_hold) each of the tree's values.
pub(crate) fn write(tree: &Tree) -> Result<Vec<u8>, Diagnostic> {
    let commands = writer::commands(tree)?;
    let mut output = Output::default();
    put(&mut output.code, commands.len() as u64);
    for Command { op, name, count, value } in &commands {
        output.code.push(op.byte());
        if op.takes_name() {
            output.string(name);
        }
        if op.takes_count() {
            put(&mut output.code, *count);
        }
        value.iter().for_each(|value| output.value(value));
    }
    let mut header = MAGIC.to_vec();
    put(&mut header, VERSION);
    put(&mut header, output.indices.len() as u64);
    let mut file = [header, output.table, output.code].concat();
    file.extend(crc32(&file).to_le_bytes());
    Ok(file)
}

/// The checksum of zip and PNG, which changes with any one bit, and with any damage within 32 bits.
fn crc32(bytes: &[u8]) -> u32 {
    let step = |crc: u32, _| (crc >> 1) ^ ((crc & 1) * 0xedb8_8320);
    let table: [u32; 256] = core::array::from_fn(|byte| (0..8).fold(byte as u32, step));
    !bytes.iter().fold(!0, |crc, &byte| (crc >> 8) ^ table[usize::from(crc as u8 ^ byte)])
}

#[derive(Default)]
struct Output<'a> {
    indices: BTreeMap<&'a str, u64>,
    table: Vec<u8>,
    code: Vec<u8>,
}

impl<'a> Output<'a> {
    fn string(&mut self, text: &'a str) {
        let next = self.indices.len() as u64;
        let index = *self.indices.entry(text).or_insert(next);
        if index == next {
            put(&mut self.table, text.len() as u64);
            self.table.extend(text.as_bytes());
        }
        put(&mut self.code, index);
    }

    fn value(&mut self, value: &'a Value) {
        match value {
            Value::Bool(truth) => self.code.push(if *truth { tag::TRUE } else { tag::FALSE }),
            Value::Int(int) => put(&mut self.tag(tag::INT).code, ((int << 1) ^ (int >> 63)).cast_unsigned()),
            Value::Float(float) => self.tag(tag::FLOAT).code.extend(float.to_le_bytes()),
            Value::Text(text) => self.tag(tag::TEXT).string(text),
            Value::Duration(duration) => put(&mut self.tag(tag::DURATION).code, duration.as_nanos() as u64),
            Value::Vector(vector) => self.tag(tag::VECTOR).code.extend(vector.map(f32::to_le_bytes).as_flattened()),
            Value::Entity(EntityId(id)) => put(&mut self.tag(tag::ENTITY).code, *id),
            Value::Key(name) => self.tag(tag::KEY).string(name),
            Value::Expression(text) => self.tag(tag::EXPRESSION).string(text),
            Value::Variable(name) => self.tag(tag::VARIABLE).string(name),
            Value::Range(bounds) => {
                self.tag(tag::RANGE);
                bounds.iter().for_each(|bound| self.value(bound));
            }
            _ => unreachable!("objects are refused before writing"),
        }
    }

    fn tag(&mut self, tag: u8) -> &mut Self {
        self.code.push(tag);
        self
    }
}

/// Seven bits a byte, the lowest first.
fn put(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}
