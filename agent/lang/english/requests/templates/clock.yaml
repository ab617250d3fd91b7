expansion_rules:
  the_time: "(the [current|exact|correct|right|actual|local]|current|exact) time [of day]"
  a_date: "(date|day [of the (week|month)]|day and date|month|year|weekday)"
  the_date: "(the [current|exact|full]|current|<day>) <a_date>"
  that_day: "[[for|of] <day>]"

intents:
  time:
    data:
      - sentences:
          - "[<tell_me>] what time [of day] (is it|it is|it might be|is this) [<day>]"
          - "[<tell_me>] what (is <the_time> [looking like|getting to|<day>]|<the_time> is)"
          - "[<give_me>|<tell_me>|say|state|give|read out|what about] <the_time>"
          - "[do you|have you|you|do you happen to|would you happen to|you would not happen to|[has] anyone] (have|got|have got) <the_time> [on you]"
          - "[<give_me>] [a] [quick] time check"
          - "what time (do you (have|make it|got)|have <we> got|have you got|you got|do we have|are we (at|on)|is it getting to be|has it got to)"
          - "what do you make the time"
          - "[what|check|say] time"
          - "[<tell_me>] how (late|early) (is it|it is) [getting]"
          - "[<tell_me>] what (does the clock say|the clock says|is (on the clock|the clock (say|saying))|hour is it|is the hour)"
          - "check the clock"
      - sentences:
          - "[<give_me>|<tell_me>|what is] [the] [current] (time and [the] (date|day)|(date|day) and [the] time)"
          - "what (time and (date|day)|(date|day) and time) is it"
        slots: {all: true}

  date:
    data:
      - sentences:
          - "[<tell_me>] (what|which) <a_date> (is it|it is|is this|are we (on|in|at)|we are (on|in)|do we have|have we got|will it be|it will be|is it going to be) [<day>]"
          - "[<tell_me>] (what|which) <a_date> ((is|was|was it|it was) <day>|<day> (is|was)|will <day> be)"
          - "[<tell_me>] what ((is|was) <the_date> [going to be] <that_day>|<the_date> [<day>] (is|was) [<day>]|will <the_date> be <day>)"
          - "[<give_me>|<tell_me>|say|what about] (the [current|full]|current|<day>) (date|day and date|day of the week) <that_day>"
          - "(date|day and date) <that_day>"
          - "(<give_me>|<tell_me>) the day [<day>]"
          - "[do you|have you] (have|got) (the|<day>) date [<day>]"
          - "[<tell_me>] what (is <day>|<day> is)"
          - "(what|which) (date|day) [<day>]"
          - "<day> is what <a_date>"
          - "it is what <a_date> [<day>]"
          - "date check"
          - "[<give_me>] (<day> date|[the] day of the (week|month))"
          - "what is (it|the day) <day>"
