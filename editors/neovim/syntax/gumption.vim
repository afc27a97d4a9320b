" Highlights .bt files. Where two patterns match at one place, the later wins.
if exists("b:current_syntax")
  finish
endif

syntax match gumptionOperator "\v[-+*/%<>=!~&|^?:]"
syntax match gumptionWord "\v(\h|[^\x00-\x7f])([[:alnum:]_./-]|[^\x00-\x7f])*"
syntax match gumptionSetting "\v(\h|[^\x00-\x7f])([[:alnum:]_./-]|[^\x00-\x7f])*\ze\s*\=\=@!"
syntax match gumptionFunction "\v\h\w*\ze\("
syntax match gumptionOperator "\v\c(and|or|not)[[:alnum:]_./-]@!"
syntax match gumptionBoolean "\v\c(true|false|none)[[:alnum:]_./-]@!"
syntax match gumptionNumber "\v\d+(\.\d+)?([eE][-+]?\d+)?\w*"
syntax match gumptionString /\v"([^"\\]|\\.)*"?|'([^'\\]|\\.)*'?|`([^`\\]|\\.)*`?/
syntax match gumptionKey "\v\$(`[^`]*`|(\w|[^\x00-\x7f])*)"
syntax match gumptionLabel "\v\@(`[^`]*`|[^[:space:]#]*)"
syntax match gumptionVariable "\v\<[^[:space:]<>$=]+\>"

syntax match gumptionTask /\v^\s*(`([^`\\]|\\.)*`|[^[:space:]#"`]+)[?!]?/
syntax match gumptionKeyword "\v^\s*(effect|service|states|state|to|enter|exit|leave|uninterrupted|pause|for|refresh|receive|await|send|claim|plan|achieve)\ze(\s|#|$)"
syntax match gumptionKeyword "\v\c^\s*(sequence|selector|if|parallel|race|random|utility|option|consider|invert|force_success|force_failure|repeat|timeout|cooldown|limit|wait|success|failure|running|run|switch|case|default|every|finally|ensure|check|on|set|key)\ze(\s|#|$)"
syntax match gumptionKeyword "\v\c^\s*(tree|run)\ze(\s|#|$)" nextgroup=gumptionTree skipwhite
syntax match gumptionInclude "\v\c^\s*(use\ze(\s|$)|gumption\ze\s+\d)"
syntax match gumptionTree "\v`[^`]*`|[^[:space:]#`]+" contained

syntax match gumptionComment "#.*" contains=@Spell
syntax match gumptionDescription "\v^\s*##(\s.*)?$" contains=@Spell

highlight default link gumptionOperator Operator
highlight default link gumptionWord Constant
highlight default link gumptionSetting Identifier
highlight default link gumptionFunction Special
highlight default link gumptionBoolean Boolean
highlight default link gumptionNumber Number
highlight default link gumptionString String
highlight default link gumptionKey Identifier
highlight default link gumptionLabel Label
highlight default link gumptionVariable PreProc
highlight default link gumptionTask Function
highlight default link gumptionKeyword Keyword
highlight default link gumptionInclude Include
highlight default link gumptionTree Type
highlight default link gumptionComment Comment
highlight default link gumptionDescription SpecialComment

let b:current_syntax = "gumption"
