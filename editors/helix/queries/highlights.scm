; Where two patterns capture one node, the later wins.

(comment) @comment.line
((comment) @comment.line.documentation (#match? @comment.line.documentation "^##(\\s|$)"))

[(head) (condition) (instant)] @function
((head) @keyword.control (#match? @keyword.control "^((?i:sequence|selector|if|parallel|race|random|utility|option|consider|invert|force_success|force_failure|repeat|timeout|cooldown|limit|wait|success|failure|running|run|switch|case|default|every|finally|ensure|check|on|set|key)|effect|service|states|state|to|enter|exit|leave|uninterrupted|pause|for|refresh|receive|await|send|claim|plan|achieve)$"))
((head) @keyword.control.import (#match? @keyword.control.import "^(?i:tree|use|gumption)$"))

(word) @constant
(setting (word) @attribute)
(call (word) @function.builtin)
((word) @keyword.operator (#match? @keyword.operator "^(?i:and|or|not)$"))
((word) @constant.builtin (#match? @constant.builtin "^(?i:true|false|none)$"))
(line (head) @keyword.storage.type . (word) @type (#match? @keyword.storage.type "^(?i:tree)$"))
(line (head) @keyword.control . (word) @type (#match? @keyword.control "^(?i:run)$"))
(line (head) @keyword.control . (word) @function (#match? @keyword.control "^(?i:consider)$"))

(key) @variable.other.member
(label) @label
(variable) @variable.builtin
(string) @string
(number) @constant.numeric
(operator) @operator
["(" ")"] @punctuation.bracket
["," ";"] @punctuation.delimiter
