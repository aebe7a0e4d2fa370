if exists("b:current_syntax")
  finish
endif

syntax match petriNumber "\v#?<\d+(\.\d+)?>"
syntax match petriNumber "\v#[a-gA-G][[:alnum:]#^/]*"
syntax match petriOperator "-\s*\[\|\]\s*->\|=>\|>>\|[&~@^>]"
syntax match petriFunction "\v<\K\k*\ze\(|\.@1<=\K\k*\ze\s*\("
syntax match petriKeyword "\v[.-]@1<!<(if|then|else|and|or|not|in|as|on|overlap|true|false)>([.-]\k)@!"
syntax match petriKeyword "\v(^|\{)\s*\zs(use|let|play|mix|feed|ring|sections|for|part|join|left|right)\ze\s+[^-:+^ ]"
syntax match petriDirective "\v\c^\s*\zs(!\s*\a+|#\s*petri>)"
syntax region petriText start=+'+ skip=+\\.+ end=+'+ oneline
syntax region petriPattern start=+"+ end=+"+ contains=petriPatternMark
syntax match petriPatternMark "[][<>{}()*/!@?|,~:]" contained
syntax match petriComment "//.*" contains=@Spell

highlight default link petriNumber Number
highlight default link petriOperator Operator
highlight default link petriFunction Function
highlight default link petriKeyword Keyword
highlight default link petriDirective PreProc
highlight default link petriText String
highlight default link petriPattern String
highlight default link petriPatternMark Special
highlight default link petriComment Comment

let b:current_syntax = "petri"
