// The words of a `.bt` file, line by line, which is all that highlighting needs. The keywords are in the queries.
// `tree-sitter generate --abi 14` writes `src` from this.

const BACKTICKED = /`([^`\\\n]|\\.)*`/;
const NAME = choice(BACKTICKED, /[^\s=#"`?!$@()]+/);

module.exports = grammar({
  name: "gumption",
  extras: ($) => [/[^\S\n]/, $.comment],
  rules: {
    file: ($) => seq(repeat(seq(optional($.line), "\n")), optional($.line)),
    line: ($) => seq(choice($.head, $.condition, $.instant), repeat($._item)),

    /** A keyword or an action. */
    head: () => token(NAME),
    condition: () => token(seq(NAME, "?")),
    instant: () => token(seq(NAME, "!")),

    _item: ($) =>
      choice($.setting, $.call, $.word, $.key, $.label, $.variable, $.string, $.number, $.operator, "(", ")", ",", ";"),
    setting: ($) => prec(1, seq($.word, "=")),
    call: ($) => prec(1, seq($.word, token.immediate("("))),
    operator: () => choice("=", /[-+*\/<>=!]=/, /[-+*\/%<>!~&|^?:.]/),

    word: () => token(choice(seq(optional("meta."), BACKTICKED), /([A-Za-z_]|[^\x00-\x7f\s])([\w.\/-]|[^\x00-\x7f\s])*/)),
    key: () => token(seq("$", choice(BACKTICKED, /(\w|[^\x00-\x7f\s])*/))),
    label: () => token(seq("@", optional(NAME))),
    variable: () => /<[^\s<>$=]+>/,
    string: () => token(choice(/"([^"\\\n]|\\.)*"?/, /'([^'\\\n]|\\.)*'?/)),
    number: () => /\d+(\.\d+)?([eE][-+]?\d+)?[\wµμ]*/,
    comment: () => /#.*/,
  },
});
