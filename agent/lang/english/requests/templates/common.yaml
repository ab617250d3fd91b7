# hassil's syntax: (one|other), [optional], <rule>, {free text}.
# Templates see a sentence after ../words.yaml has been applied: no contractions, no politeness around it, and
# numbers in digits. <duration>, <clock> and <day> stand for whatever ../times.py has found.
# `needs` in a block's metadata makes it a request only if the household has what it names.
lists:
  name: {wildcard: true}     # what comes before "timer": "my 10 minute pasta"
  label: {wildcard: true}    # a name that comes after it
  task: {wildcard: true}     # what to be reminded of
  items: {wildcard: true}
  new: {wildcard: true}      # the items that replace them
  sought: {wildcard: true}
  list: {wildcard: true}     # what comes before "list"
  other: {wildcard: true}    # the same of a second list
  fact: {wildcard: true}     # a statement
  text: {wildcard: true}
  message: {wildcard: true}
  room: {wildcard: true}
  room_and_message: {wildcard: true}

expansion_rules:
  tell_me: "(tell (me|us)|let (me|us) know|remind me|[do you] [happen to] know|you would not [happen to] know|i (have forgotten|forget|can not remember|have no idea|have lost track of)|[do you have|have you|have you got|got] any idea|(you|would you) [happen to] know|i (want|need|would like) to know|i (wonder|was wondering)|(can|could|may) i (ask|know)|[does] anyone know|check|see|telling me)"
  give_me: "(tell (me|us)|give (me|us)|show (me|us)|read [me|us] [out|back|off]|(can|could|may) (i|we) (have|get|hear|see)|let me (have|hear|know|see)|i (want|need|would like) [to (know|hear|see)]|lets (hear|see|have)|remind me of|go (through|over)|run [me] through|check [on]|(telling|giving|reading) me|reading [out])"
  a_bit: "([a] [little|tiny|wee] bit|a (little|touch|tad|notch|smidge|smidgen|shade|lot|step|fraction|level)|slightly|much|way|even|somewhat|lots|some|1 (notch|step|level)|a (couple of|few) notches)"
  we: "(i|we)"
  my: "(my|the|our)"
  remove: "(cancel|delete|remove|clear|erase|scrap|drop|ditch|bin|kill|scratch|nix|axe|discard|lose|wipe|trash|get rid of|take (off|out|away)|cancelling|canceling|deleting|removing|clearing)"
