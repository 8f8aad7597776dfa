syntax case ignore

syntax keyword houserulesOperator and or not no in of except afterwards can
syntax match houserulesOperator /\<on\>/
syntax keyword houserulesKeyword adjudicate as becomes by choose else fewest for from goes hide if keep most move numbered
syntax keyword houserulesKeyword over pass prefer put random remove repeat roll shared stacked stop take then to turned under via when where while
syntax match houserulesKeyword /\v<(before|after|forbid|per)(\s+(game|round|turn|player|place|piece|match))?>/
syntax match houserulesKeyword /\v<(may\ze\s+(move|roll|keep)>|once\ze\s*(["“„«:]|as>|if>))/
syntax match houserulesKeyword /\v<(on\s+capture|win|lose|draw|finish|grid|hex|track|extends)>/
syntax match houserulesKeyword /\v^\s+(position|moves|allow|turn|score)\ze\s+(["0-9]|-\d|\k+$)/
syntax match houserulesKeyword /\v(^\s+|[{;]\s*)@<=(deal|shuffle|show)\ze\s+(of>|goes>|becomes>)@!(\k|["“„«(])/
syntax match houserulesKeyword /\v((<hide|<show|,)\s+)@<=(counter|mark)\ze\s+\k/
syntax match houserulesFunction /\v<(ends|pairs|suit)\ze\(/
syntax keyword houserulesBoolean yes
syntax keyword houserulesFunction ahead attacked count depth file flick highest kind longest number offset owner pick rank ray reach sum
syntax match houserulesDeclaration /\v^(replace\s+)?(note|option|area|piece|cards|pile|setup|show|counter|mark|rule|define|players|board|dice|turn)>/
syntax match houserulesDeclaration /\v^(game|about|example|replace)>/
syntax match houserulesNumber /\v<\a?\d+>/
syntax region houserulesText start=/["“„«]/ end=/["”“»]/ end=/^\ze\S/ contains=@Spell
syntax match houserulesComment /#.*/ contains=@Spell

highlight default link houserulesOperator Operator
highlight default link houserulesKeyword Keyword
highlight default link houserulesBoolean Boolean
highlight default link houserulesFunction Function
highlight default link houserulesDeclaration Type
highlight default link houserulesNumber Number
highlight default link houserulesText String
highlight default link houserulesComment Comment

let b:current_syntax = "houserules"
