# Patterns for whole requests, once the courtesy and the times are taken out. CONTRIBUTING.md explains them.
requests:
  compounds: [timer, wecker, liste]
  courtesy: bitte|danke|mal|doch|hey|hallo|okay|ok|(kannst|könntest|würdest) du|mir|uns|noch|jetzt|gerade|eigentlich
  switch: aus|ausschalten|deaktiviere|stopp(en?)?
  denial: nicht|keinen?|nie|wie stellt man|warum
  and: und|sowie
  articles: "(?:etwas|den|die|das|ein|eine|einen) "
  list_names:
    shopping: einkaufs?|einkaufszettel|shopping
    to-do: aufgaben|todo|do
  parts:
    set: stelle?|setze?|starte?|mache?|erstelle?|richte|aktiviere|ich (brauche|möchte|will|hätte gerne?)
    done: ( (ein|an|stellen|setzen|starten|einstellen|erstellen))?
    a: (einen|eine|ein|den|die|das|meinen|meine|mein|der|dem|meinem|nen) (neuen? )?
    cancel: lösche?|entferne?|stoppe?|beende|brich|breche|deaktiviere|schalte?|mache?(?= .* aus$)
    cancelled: löschen|entfernen|stoppen|beenden|abbrechen|aus|ausschalten|stopp
    a_list: (<a>|unsere[r]? |meiner )?(?=.*(liste|zettel))(liste|(to )?{list}( liste)?)
  timers:
    cancel_timer timer:
      - <cancel> ((?P<all>alle) )?<a>?({label} )??timer( ab| aus)?
      - ((?P<all>alle) )?<a>?({label} )??timer <cancelled>
    cancel_timer alarm:
      - <cancel> ((?P<all>alle) )?<a>?({label} )??(wecker|alarme?)( ab| aus)?
      - ((?P<all>alle) )?<a>?(wecker|alarme?) <cancelled>
    cancel_timer reminder:
      - <cancel> ((?P<all>alle) )?<a>?erinnerung(en)?( (an|für) <a>?{task})?
    check_timers timer:
      - (wie lange|wie ?viel zeit) (läuft|hat|braucht|ist auf|bleibt auf|bleibt für) <a>?({label} )??timer( übrig)?
      - welche timer (laufen|habe ich|gibt es)
    check_timers alarm:
      - (wann klingelt|auf wann steht|für wann ist|wann ist|ist|habe ich) <a>?(nächste[rn]? )?(wecker|alarm)( gestellt)?
      - (welche|zeige?|nenne) (meine |alle )?(wecker|alarme)( (habe ich|sind|gibt es))?( gestellt)?
    check_timers reminder:
      - (welche|zeige?|nenne|lies|habe ich|was sind) (meine |alle )?erinnerungen( (habe ich|gibt es|vor))?
    set timer:
      - (<set> )?<a>?(?!(wie|was|ist|pausiere|unterbrich|fortsetzen) )({label} )??timer<done>
      - (<set> )?<a>?timer (für|namens) <a>?{label}<done>
    set alarm:
      - (<set> )?<a>?(wecker|alarm)<done>
      - (wecke?|weck) mich( auf)?|mich (auf)?wecken
    set reminder:
      - (erinnere?|erinner) mich( (daran|dran))?( (dass|an|ans))?( {task})?
      - mich( daran)? (erinnern|an {task} erinnern)
      - (<set> )?<a>?erinnerung( (an|für))?( {task})?
  lists:
    read_list:
      - was (steht|ist|haben wir|habe ich)( alles)? auf <a_list>
      - (lies|lese|zeige?|nenne) <a_list>( vor| an)?
      - <a_list> (vorlesen|zeigen|anzeigen)
    remove_items:
      - (lösche?|entferne?|streiche?|nimm) {items} (von|vom|aus) <a_list>
    add_items:
      - (setze?|schreibe?|füge?|packe?|tu|tue|nimm|notiere) {items} (auf|zu|zur|zum|in|der) <a_list>( hinzu| auf)?
      - "{items} (auf|zu|zur) <a_list>( (setzen|schreiben|hinzufügen|packen))?"
  clock:
    time: ["(sage? )?(wie spät (ist es|es ist)|wie ?viel uhr (ist es|es ist|haben wir)|(die )?uhrzeit)"]
    date: ["(welche[rn] tag|welches datum|der wievielte|den wievielten) (ist|haben wir)( es)?( heute)?"]
  control:
    stop: ["(stopp?|halt|ruhe|sei (still|ruhig)|hör auf|aufhören|abbrechen|genug|das reicht|vergiss es)( stopp?)?"]
    undo_latest: ["(mache? )?(das |es )?rückgängig( machen)?|nimm das zurück"]
    louder: ["(sprich |rede |mache? )?(etwas |ein bisschen )?lauter"]
    softer: ["(sprich |rede |mache? )?(etwas |ein bisschen )?leiser"]
    repeat: ["wiederhole?( das)?|sage? das (nochmal|einmal)|nochmal|wie"]
  # Words that show a request to be for something else. The first topic that has one counts.
  unavailable:
    weather: (wie|das) (\S+ ){0,3}wetter(?! auf de)|wetter(bericht|vorhersage)|regnet es|wird es (\S+ ){0,3}(regnen|schneien|warm|kalt)|wie (warm|kalt) (ist|wird) es|(einen )?(regen)?schirm mitnehmen|brauche ich (\S+ ){0,2}((regen)?schirm|jacke)
    home: ^(schalte?|mache?|dimme?|drehe?|stelle?|öffne|schließe?|fahre?|ist|sind) .*\b(\w*licht(er)?|\w*lampen?|heizung|thermostat|roll\w+|jalousien?|\w*tür|garagentor|steckdose|ventilator|fernseher|herd|ofen)|licht (an|aus)|staubsauger\w* starten
    media: ^spiele? (?!mit|ein spiel|eine runde)\S+|(musik|radio) (an|abspielen|einschalten)|nächste[rs] (lied|song|titel)
    calendar: (meine[mn]?|im|in den) kalender|(welche|habe ich|meine|nächster) (\S+ )?termine?
    mail: (schicke?|sende|lies|habe ich|neue) .*\b(e )?mails?
    messages: ^rufe? .* an$|(schicke?|sende|schreibe?) .*\b(sms|whatsapp)|(schicke?|sende) .*\bnachricht
    news: (die|aktuellen?|neuesten) nachrichten|schlagzeilen|was gibt es neues in
    prices: aktienkurs|wechselkurs|wie steht (der dax|die \S+ aktie)|benzinpreis
    traffic: (gibt es|ist) stau|wie ist der verkehr|verkehrslage|wann (fährt|kommt) (der|die) nächste (zug|bus|bahn)
    orders: ^(bestelle?|buche?|reserviere?) \S+|wo ist (meine bestellung|mein paket)
