//! Parses an expression, checks its types and emits its code, in one pass.

use alloc::{boxed::Box, format, string::String, vec::Vec};

use super::{
    code::{DEEPEST, Script, UNKNOWN},
    instruction::Instruction,
    operator::{FUNCTIONS, INFIX, Operator, PREFIX},
    signatures::Signatures,
};
use crate::{
    diagnostic::{Excerpt, nearest},
    value::{
        DECIMAL_POINT, Sort, Value, ValueType,
        tokens::{Token, Tokens},
    },
};

/// What a `$name` stands for where a script is compiled.
pub enum Name<'a> {
    Key(u32, &'a ValueType),
    /// A parameter whose argument is a fixed value.
    Constant(&'a Value),
    /// A parameter whose argument is not known, and so is never wrong.
    Unknown,
}

pub trait Names {
    fn lookup(&mut self, name: &str) -> Name<'_>;
    fn signatures(&mut self) -> &mut Signatures;
}

/// What is wrong, and the part of the script's text that it is in.
pub struct CompileError<'t> {
    pub at: &'t str,
    pub message: String,
    /// What may have been meant in its place.
    pub meant: Option<String>,
}

/// The error is boxed, since every level of a nested expression has many of these on the stack.
type Compiled<'t, T = Option<Sort>> = Result<T, Box<CompileError<'t>>>;

/// Compiles an expression, or if `assigns`, assignments with `;` between them.
pub fn compile<'t>(text: &'t str, assigns: bool, names: &mut dyn Names) -> Compiled<'t, Script> {
    let mut compiler = Compiler {
        tokens: Tokens::new(text),
        at: text,
        token: Token::End,
        names,
        code: Vec::new(),
        height: 0,
        highest: 1,
        depth: 0,
        is_loose: false,
    };
    compiler.advance()?;
    let sort = if assigns { compiler.assignments()? } else { compiler.expression(0)? };
    if compiler.token != Token::End {
        return compiler.fail(match compiler.at {
            at if assigns && (at == "=" || at.starts_with('$')) => {
                "expected an operator here, or `;` before the next assignment"
            }
            "=" => "`=` sets a key, which only `set` can do; to compare, write `==`",
            "," => DECIMAL_POINT,
            ")" => "this bracket was never opened",
            _ => "expected an operator here",
        });
    }
    Ok(Script::new(compiler.code, compiler.highest, sort))
}

struct Compiler<'t, 'n> {
    tokens: Tokens<'t>,
    token: Token<'t>,
    /// The text of `token`.
    at: &'t str,
    names: &'n mut dyn Names,
    code: Vec<Instruction>,
    height: usize,
    highest: usize,
    depth: usize,
    /// Inside `compat(...)`.
    is_loose: bool,
}

/// How tightly `?:`, `or`, `and` and the prefix operators bind. [`INFIX`] has the rest.
const CHOICE: u8 = 1;
const OR: u8 = 2;
const AND: u8 = 3;
const UNARY: u8 = 9;

impl<'t> Compiler<'t, '_> {
    fn advance(&mut self) -> Compiled<'t, Token<'t>> {
        let (at, token) = self.tokens.next_token();
        self.at = at;
        match token {
            Token::Mistake(message) => self.fail(message),
            token => Ok(core::mem::replace(&mut self.token, token)),
        }
    }

    fn is(&self, spelling: &str) -> bool {
        matches!(self.token, Token::Symbol | Token::Word) && self.at.eq_ignore_ascii_case(spelling)
    }

    fn take(&mut self, spelling: &str) -> Compiled<'t, bool> {
        Ok(self.is(spelling) && self.advance().map(|_| true)?)
    }

    fn expect(&mut self, spelling: &str) -> Compiled<'t, ()> {
        if self.take(spelling)? { Ok(()) } else { self.fail(format!("expected `{spelling}` here")) }
    }

    fn fail<T>(&self, message: impl Into<String>) -> Compiled<'t, T> {
        fail(self.at, message)
    }

    /// Emits an instruction that takes `pops` values and leaves `pushes`.
    fn emit(&mut self, instruction: Instruction, pops: usize, pushes: usize) {
        self.code.push(instruction);
        self.height = self.height - pops + pushes;
        self.highest = self.highest.max(self.height);
    }

    fn push(&mut self, value: Value) -> Option<Sort> {
        let sort = value.sort();
        self.emit(Instruction::Push(value), 0, 1);
        sort
    }

    fn unknown(&mut self) -> Option<Sort> {
        self.emit(Instruction::Load(UNKNOWN), 0, 1);
        None
    }

    fn assignments(&mut self) -> Compiled<'t> {
        loop {
            self.assignment()?;
            if !self.take(";")? || self.token == Token::End {
                return Ok(Some(Sort::Bool));
            }
        }
    }

    fn assignment(&mut self) -> Compiled<'t, ()> {
        let target = self.at;
        let Token::Key(name) = self.advance()? else {
            return fail(target, "expected an assignment here, such as `$count = 0`");
        };
        let (slot, value_type) = match self.names.lookup(&name) {
            Name::Key(slot, value_type) => (slot, value_type.clone()),
            Name::Unknown => (UNKNOWN, ValueType::Any),
            Name::Constant(_) => {
                return fail(
                    target,
                    format!("`${name}` was given a fixed value, so it cannot be set; pass a key for it"),
                );
            }
        };
        let (at, start) = (self.at, self.code.len());
        let compound = INFIX
            .into_iter()
            .find(|(_, spelling, _)| at.strip_suffix('=') == Some(spelling) && "+-*/".contains(spelling));
        let sort = if let Some((operator, ..)) = compound {
            self.advance()?;
            self.emit(Instruction::Load(slot), 0, 1);
            let right = self.expression(0)?;
            self.apply(at, operator, &[value_type.sort(), right])?
        } else {
            self.expect("=")?;
            if self.take("none")? {
                self.emit(Instruction::Clear(slot), 0, 0);
                return Ok(());
            }
            self.expression(0)?
        };
        if let Some(sort) = sort.filter(|&sort| !value_type.may_hold(sort)) {
            return fail(target, format!("`${name}` holds {value_type}, but this is {sort}"));
        }
        if let [Instruction::Push(value)] = &self.code[start..]
            && value_type.fit(value).is_none()
        {
            return fail(target, format!("`${name}` holds {value_type}, but this is {value}"));
        }
        self.emit(Instruction::Store(slot), 1, 0);
        Ok(())
    }

    /// An operand, and the operators after it that bind more tightly than `outer`.
    fn expression(&mut self, outer: u8) -> Compiled<'t> {
        self.depth += 1;
        if self.depth > DEEPEST {
            return self.fail(format!("the expression is nested deeper than the limit of {DEEPEST}"));
        }
        let (start, mut sort) = (self.at, self.operand()?);
        loop {
            let at = self.at;
            sort = if outer < CHOICE && self.take("?")? {
                let then = |this: &mut Self| this.expression(0).and_then(|sort| this.expect(":").map(|()| sort));
                self.branch((start, sort), then, |this| this.expression(0))?
            } else if outer < OR && (self.take("||")? || self.take("or")?) {
                self.branch((start, sort), |this| Ok(this.push(true.into())), |this| this.truth(OR))?
            } else if outer < AND && (self.take("&&")? || self.take("and")?) {
                self.branch((start, sort), |this| this.truth(AND), |this| Ok(this.push(false.into())))?
            } else if let Some((operator, tightness)) = self.infix().filter(|&(_, tightness)| tightness > outer) {
                if operator.is_comparison() && self.is_loose {
                    sort = self.chain(operator, tightness)?;
                    continue;
                }
                if operator.is_ordering() && sort == Some(Sort::Bool) {
                    return self.fail("comparisons do not chain; write `0 < $n and $n < 4`");
                }
                self.advance()?;
                let right = self.expression(tightness)?;
                self.apply(at, operator, &[sort, right])?
            } else {
                self.depth -= 1;
                return Ok(sort);
            };
        }
    }

    fn infix(&self) -> Option<(Operator, u8)> {
        INFIX
            .into_iter()
            .find(|(_, spelling, _)| self.is(spelling))
            .map(|(operator, _, tightness)| (operator, tightness))
    }

    /// Loose comparisons, which chain: `0 < $n < 4`.
    fn chain(&mut self, mut operator: Operator, tightness: u8) -> Compiled<'t> {
        let mut links = Vec::new();
        loop {
            self.advance()?;
            self.expression(tightness)?;
            let Some((next, _)) = self.infix().filter(|(next, _)| next.is_comparison()) else { break };
            links.push((self.code.len(), core::mem::replace(&mut operator, next)));
            self.emit(Instruction::Jump(0), 2, 1);
        }
        self.emit(Instruction::ApplyLoosely(operator), 2, 1);
        for (link, operator) in links {
            self.code[link] = Instruction::Link(operator, self.code.len());
        }
        Ok(Some(Sort::Bool))
    }

    /// The right side of `and` or `or`, which must be true or false like the left.
    fn truth(&mut self, outer: u8) -> Compiled<'t> {
        let test = (self.at, self.expression(outer)?);
        self.branch(test, |this| Ok(this.push(true.into())), |this| Ok(this.push(false.into())))
    }

    /// Runs one of two pieces of code, by the truth value on the stack.
    fn branch(
        &mut self,
        (at, test): (&'t str, Option<Sort>),
        then: impl FnOnce(&mut Self) -> Compiled<'t>,
        otherwise: impl FnOnce(&mut Self) -> Compiled<'t>,
    ) -> Compiled<'t> {
        if self.is_loose && test != Some(Sort::Bool) {
            self.apply(at, Operator::ToBool, &[test])?;
        } else if let Some(sort) = test.filter(|&sort| sort != Sort::Bool) {
            return fail(at, format!("expected {}, but this is {sort}", Sort::Bool));
        }
        let unless = self.code.len();
        self.emit(Instruction::Unless(0), 1, 0);
        let first = then(self)?;
        let jump = self.code.len();
        self.emit(Instruction::Jump(0), 1, 0);
        self.code[unless] = Instruction::Unless(self.code.len());
        let second = otherwise(self)?;
        self.code[jump] = Instruction::Jump(self.code.len());
        Ok(first.filter(|_| first == second))
    }

    fn operand(&mut self) -> Compiled<'t> {
        let at = self.at;
        if let Some((operator, _)) = PREFIX.into_iter().find(|(_, spelling)| self.is(spelling)) {
            // In words, `not $a == 1` reads as a claim about the whole comparison.
            let tightness = if self.advance()? == Token::Word { AND } else { UNARY };
            let sort = self.expression(tightness)?;
            return self.apply(at, operator, &[sort]);
        }
        if self.take("(")? {
            let sort = self.expression(0)?;
            return self.expect(")").map(|()| sort);
        }
        match self.advance()? {
            Token::Word if self.take("(")? => {
                if at.eq_ignore_ascii_case("has") {
                    self.has()
                } else if at.eq_ignore_ascii_case("compat") {
                    let outside = core::mem::replace(&mut self.is_loose, true);
                    let sort = self.expression(0)?;
                    self.is_loose = outside;
                    self.expect(")").map(|()| sort)
                } else {
                    self.call(at)
                }
            }
            token => self.value(at, token),
        }
    }

    /// An operand with nothing nested in it. It stays out of the functions that recurse, to keep their frames small.
    fn value(&mut self, at: &'t str, token: Token<'t>) -> Compiled<'t> {
        match token {
            Token::Literal(value) => Ok(self.push(value)),
            Token::Key(name) => Ok(match self.names.lookup(&name) {
                Name::Constant(value) => {
                    let value = value.clone();
                    self.push(value)
                }
                Name::Key(slot, value_type) => {
                    let sort = value_type.sort();
                    self.emit(Instruction::Load(slot), 0, 1);
                    sort
                }
                Name::Unknown => self.unknown(),
            }),
            // An unresolved variable is reported apart from this.
            Token::Variable(_) => Ok(self.unknown()),
            Token::Word if at.eq_ignore_ascii_case("none") => {
                fail(at, "`none` only clears a key, as in `set $key = none`; to test for a value, write `has($key)`")
            }
            Token::Word => {
                let message =
                    format!("`{0}` means nothing here; a key is written `${0}`, and text \"{0}\"", Excerpt(at));
                Err(Box::new(CompileError { at, message, meant: Some(format!("${at}")) }))
            }
            _ => fail(at, "expected a value here"),
        }
    }

    fn has(&mut self) -> Compiled<'t> {
        let at = self.at;
        let Token::Key(key) = self.advance()? else { return fail(at, "`has` takes a key") };
        let instruction = match self.names.lookup(&key) {
            Name::Key(slot, _) => Instruction::Has(slot),
            Name::Constant(_) => Instruction::Push(true.into()),
            Name::Unknown => Instruction::Has(UNKNOWN),
        };
        self.emit(instruction, 0, 1);
        self.expect(")").map(|()| Some(Sort::Bool))
    }

    fn call(&mut self, name: &'t str) -> Compiled<'t> {
        let function = function(name)?;
        let (mut sorts, arity) = ([None; 3], function.arity());
        for (index, sort) in sorts[..arity].iter_mut().enumerate() {
            *sort = self.expression(0)?;
            if !self.take(if index + 1 < arity { "," } else { ")" })? {
                return self.fail(format!("`{name}` takes {}", ["one value", "two values", "three values"][arity - 1]));
            }
        }
        self.apply(name, function, &sorts[..arity])
    }

    /// Emits an operator, unless it works on nothing of these sorts.
    fn apply(&mut self, at: &'t str, operator: Operator, sorts: &[Option<Sort>]) -> Compiled<'t> {
        let instruction = if self.is_loose { Instruction::ApplyLoosely } else { Instruction::Apply };
        self.emit(instruction(operator), sorts.len(), 1);
        self.names.signatures().of(operator, self.is_loose, sorts).or_else(|error| fail(at, error.describe(None)))
    }
}

fn function(name: &str) -> Compiled<'_, Operator> {
    if let Some((function, _)) = FUNCTIONS.into_iter().find(|(_, spelling)| spelling.eq_ignore_ascii_case(name)) {
        return Ok(function);
    }
    let near = nearest(name, FUNCTIONS.map(|(_, spelling)| spelling).into_iter().chain(["has"]));
    let hint = near.map_or(String::new(), |near| format!("; did you mean `{near}`?"));
    let message = format!("there is no function `{}`{hint}", Excerpt(name));
    Err(Box::new(CompileError { at: name, message, meant: near.map(Into::into) }))
}

fn fail<T>(at: &str, message: impl Into<String>) -> Compiled<'_, T> {
    Err(Box::new(CompileError { at, message: message.into(), meant: None }))
}
