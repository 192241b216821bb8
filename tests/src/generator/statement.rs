//! Random statements.

use super::{Generator, Kind, Type};

/// Where a statement stands.
#[derive(Clone, Copy)]
pub struct Context {
    /// How many more levels may nest.
    depth: u8,
    in_loop: bool,
    in_switch: bool,
}

impl Context {
    pub fn function(depth: u8) -> Self {
        Self { depth, in_loop: false, in_switch: false }
    }
}

impl Generator {
    /// Writes `head`, an indented scope and `tail`.
    pub(super) fn block(&mut self, head: &str, tail: &str, body: impl FnOnce(&mut Self)) {
        let outer = self.variables.len();
        self.line(format!("{head} {{"));
        self.indent += 1;
        body(self);
        self.indent -= 1;
        self.line(tail);
        self.variables.truncate(outer);
    }

    pub(super) fn statements(&mut self, count: usize, context: Context) {
        for _ in 0..count {
            let nested = Context { depth: context.depth.saturating_sub(1), ..context };
            match self.rng.u8(..if context.depth > 0 { 16 } else { 9 }) {
                0 | 1 => self.declaration(),
                2..=4 => self.assignment(),
                5 | 6 => self.observation(2),
                7 => self.call_statement(),
                8 => {
                    let condition = self.expression(&Type::BOOL, 1);
                    self.block(&format!("if ({condition})"), "}", |this| this.jump(context));
                }
                9 | 10 => self.if_statement(nested),
                11..=13 => self.loop_statement(Context { in_loop: true, in_switch: false, ..nested }),
                _ => self.switch_statement(Context { in_switch: true, ..nested }),
            }
        }
    }

    /// A few statements that show whether they ran, and sometimes a jump.
    fn branch(&mut self, context: Context) {
        let (count, mark) = (self.rng.usize(..=2), self.rng.u8(..));
        self.line(format!("observe({mark}u);"));
        self.statements(count, context);
        if self.one_in(6) {
            self.jump(context);
        }
    }

    fn jump(&mut self, context: Context) {
        match self.rng.u8(..5) {
            0 | 1 if context.in_loop => self.line("continue;"),
            0..=3 if context.in_loop || context.in_switch => self.line("break;"),
            _ => self.return_statement(),
        }
    }

    pub(super) fn return_statement(&mut self) {
        let value = self.result.clone().map(|ty| self.expression(&ty, 1));
        self.line(format!("return {};", value.unwrap_or_default()));
    }

    fn declaration(&mut self) {
        let ty = if self.rng.bool() { self.type_in_use() } else { self.any_type(6) };
        // A twin has no call inside an expression.
        let call = if self.is_twin() { self.call(Some(&ty), 1) } else { None };
        let (name, value) = (self.name("v"), call.unwrap_or_else(|| self.expression(&ty, 2)));
        let spelled = self.spell(&ty);
        self.line(format!("{spelled} {name} = {value};"));
        self.bring_into_scope(&name, &ty, true);
    }

    fn assignment(&mut self) {
        let ty = self.type_in_use();
        let Some(place) = self.place(&ty, true, 1) else { return self.declaration() };
        let operator = match ty {
            Type::Vector(Kind::Int | Kind::Uint, _) => self.pick(&["=", "+=", "-=", "*=", "^="]),
            _ => "=",
        };
        let value = self.expression(&ty, 2);
        self.line(format!("{place} {operator} {value};"));
    }

    /// Mixes every component of an expression into the hash.
    pub(super) fn observation(&mut self, depth: u8) {
        let mut ty = if depth > 0 { Type::random_vector(&mut self.rng) } else { self.type_in_use() };
        while !matches!(ty, Type::Vector(..)) {
            ty = self.pick(&ty.parts());
        }
        let Type::Vector(kind, len) = ty else { unreachable!("the loop ends at a vector") };
        let value = match kind {
            Kind::Float => {
                format!("{}({} * 16.0)", self.spell(&Type::Vector(Kind::Int, len)), self.unstored_float(len, depth))
            }
            _ => self.expression(&ty, depth),
        };
        let (name, words) = (self.name("o"), self.spell(&Type::Vector(Kind::Uint, len)));
        let terms: Vec<_> = (0..len).map(|at| format!("{name}.{} * {}u", &"xyzw"[at..=at], 1 + at * 1030)).collect();
        self.line(format!("{words} {name} = {words}({value}); observe({});", terms.join(" + ")));
    }

    pub(super) fn call_statement(&mut self) {
        match self.call(None, 1) {
            Some(call) => self.line(format!("{call};")),
            None => self.assignment(),
        }
    }

    fn if_statement(&mut self, context: Context) {
        let condition = self.expression(&Type::BOOL, 2);
        self.block(&format!("if ({condition})"), "}", |this| this.branch(context));
        if self.rng.bool() {
            self.block("else", "}", |this| this.branch(context));
        }
    }

    fn loop_statement(&mut self, context: Context) {
        let (counter, limit) = (self.name("i"), self.expression(&Type::INT, 0));
        let more = if self.one_in(3) { format!(" && {}", self.expression(&Type::BOOL, 1)) } else { String::new() };
        let limit = format!("({limit} & 3){more}");
        let (head, first, tail) = match self.rng.u8(..5) {
            0 => (format!("for (; {counter} <= {limit}; {counter}++)"), None, "}".to_owned()),
            1 => (format!("for (; {counter} <= {limit}; observe(uint(++{counter})))"), None, "}".to_owned()),
            2 => (format!("while ({counter}++ <= {limit})"), None, "}".to_owned()),
            3 => ("do".to_owned(), None, format!("}} while ({counter}++ < {limit});")),
            _ => ("while (true)".to_owned(), Some(format!("if (!({counter}++ <= {limit})) break;")), "}".to_owned()),
        };
        self.line(format!("int {counter} = 0;"));
        self.bring_into_scope(&counter, &Type::INT, false);
        self.block(&head, &tail, |this| {
            first.iter().for_each(|line| this.line(line));
            this.branch(context);
        });
    }

    /// Labels come in any order, share bodies and fall through, `default` among them.
    fn switch_statement(&mut self, context: Context) {
        let (ty, lowest, suffix) = self.pick(&[(Type::INT, -2, ""), (Type::UINT, 0, "u")]);
        let selector = self.expression(&ty, 1);
        let mut labels: Vec<_> = (lowest..lowest + 4).map(|value| format!("case {value}{suffix}:")).collect();
        labels.push("default:".to_owned());
        self.rng.shuffle(&mut labels);
        labels.truncate(self.rng.usize(1..=4));
        self.block(&format!("switch (({selector} & 3{suffix}) + {lowest}{suffix})"), "}", |this| {
            for (index, label) in labels.iter().enumerate() {
                if index + 1 < labels.len() && this.one_in(4) {
                    this.line(label);
                } else {
                    let tail = this.pick(&["}", "} break;"]);
                    this.block(label, tail, |this| this.branch(context));
                }
            }
        });
    }
}
