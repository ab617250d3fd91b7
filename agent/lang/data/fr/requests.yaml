# Patterns for whole requests, once the courtesy and the times are taken out. CONTRIBUTING.md explains them.
requests:
  courtesy: s il (te|vous) plaît|merci|stp|bonjour|ok|(peux|pourrais) tu|(pouvez|pourriez) vous|(est ce que )?tu peux|maintenant
  switch: arrête[rz]?|désactive[rz]?|stoppe|éteins|coupe
  denial: ne|n|pas|jamais|comment|pourquoi
  and: et
  articles: "(?:du|de la|des|le|la|les|un|une) |(?:de )?l['’]"
  list_names:
    shopping: courses?|commissions|achats
    to-do: tâches|faire
  parts:
    set: (mets?|mettre|mettez|lance[rz]?|démarre[rz]?|règle|régle[rz]|programme[rz]?|crée[rz]?|active[rz]?|fais|ajoute[rz]?|je (veux|voudrais))( moi)?
    a: (un|une|le|la|l|mon|ma|les|mes) (nouve\w+ )?
    cancel: annule[rz]?|supprime[rz]?|arrête[rz]?|enlève[rz]?|efface[rz]?|désactive[rz]?|stoppe|éteins|coupe
    timer: minuteurs?|minuteries?|timer|compte à rebours
    alarm: réveils?|alarmes?
    a_list: ((la|ma|notre) )?liste( (de|des|d)( choses à)? {list})?
  timers:
    cancel_timer timer:
      - <cancel> ((?P<all>tous|toutes) )?<a>?<timer>( (pour|de|des|du) <a>?{label})?
    cancel_timer alarm:
      - <cancel> ((?P<all>tous|toutes) )?<a>?<alarm>
    cancel_timer reminder:
      - <cancel> ((?P<all>tous) )?<a>?rappels?( (pour|de|d) {task})?
    check_timers timer:
      - (combien de temps (reste t il|il reste)|il reste combien( de temps)?) (sur|au|pour|à) <a>?<timer>( (pour|de|des|du) <a>?{label})?
      - quels sont <a><timer>
    check_timers alarm:
      - (à quelle heure (est|sonne)|quand sonne|quel(le)?s sont|ai je|est ce que j ai|liste) <a>(prochaine? )?<alarm>
    check_timers reminder:
      - (quels sont|ai je|est ce que j ai|liste|lis)( moi)? (mes|les|des) rappels
    set timer:
      - (<set> )?<a>?<timer>( (pour|appelé|nommé) <a>?{label})?
    set alarm:
      - (<set> )?<a>?<alarm>
      - réveille[z]? (moi|nous)|me réveiller
    set reminder:
      - (rappelle[z]? (moi|nous)|me rappeler|fais moi penser)( (de|d|que|qu|à) {task})?
      - (<set> )?<a>?rappel( (pour|de|d))?( {task})?
  lists:
    read_list:
      - (qu (est ce qu il y a|y a t il|est ce qui est)|il y a quoi|qu est ce que j ai) (sur|dans) <a_list>
      - (lis|lire|montre|donne|affiche|que contient)( moi)? <a_list>
    remove_items:
      - (enlève[rz]?|retire[rz]?|supprime[rz]?|efface[rz]?) {items} de <a_list>
    add_items:
      - (r?ajoute[rz]?|mets?|mettre|note[rz]?|inscris) {items} (à|sur|dans) <a_list>
  clock:
    time: ["(dis moi )?quelle heure (est il|il est)|il est quelle heure|(donne moi |tu as )?l heure"]
    date: ["(quel jour (sommes nous|est on|est il|on est)|on est (quel jour|le combien)|quelle est la date)( d)?( aujourd hui)?"]
  control:
    stop: ["(stop|arrête[z]?( toi)?|tais toi|silence|chut|ça suffit|annule|laisse tomber)( stop)?"]
    undo_latest: ["annule[rz]? (ça|cela|la dernière (action|modification))|défais( ça)?|reviens en arrière"]
    louder: ["(parle )?(un peu )?plus fort|(monte|augmente) le (son|volume)"]
    softer: ["(parle )?(un peu )?(moins fort|plus bas|plus doucement)|(baisse|diminue) le (son|volume)"]
    repeat: ["répète[rz]?( ça)?|pardon"]
  # Words that show a request to be for something else. The first topic that has one counts.
  unavailable:
    weather: la météo|^météo|quel temps (\S+ ){0,2}(fait|fera|va)\S*|(va t il|il va) (pleuvoir|neiger|faire (beau|chaud|froid))|(pleut il|il pleut)|(besoin d|prendre) un (parapluie|manteau)|température (\S+ ){0,3}dehors
    home: ^(allume[rz]?|éteins|éteindre|éteignez|baisse[rz]?|monte[rz]?|ouvre|ouvrir|ferme[rz]?|règle|mets|(dé)?verrouille[rz]?|lance|est ce que) .*\b(lumières?|lampes?|chauffage|thermostat|volets?|stores?|porte|portail|garage|prise|ventilateur|télé\w*|four|aspirateur)
    media: ^joue[rz]? (?!avec|à|au )\S+|(mets|mettre|lance|écouter) .*\b(musique|radio|chanson|jazz|podcast)|(chanson|morceau) suivante?
    calendar: (mon|l) (agenda|calendrier)|(mes|prochain|ai je (un|des)) rendez vous
    mail: (envoie|envoyer|lis|ai je|nouveaux) .*\b((e )?mails?|courriels?)
    messages: ^(appelle[rz]?|téléphone à) (?!moi|ça)\S+|(envoie|envoyer|écris) .*\b(sms|texto|whatsapp)|(envoie|envoyer) un message
    news: les (dernières )?(actualités|infos|nouvelles)|gros titres
    prices: cours (de l action|du bitcoin|de l or|du dollar)|taux de change|prix de l essence
    traffic: (des )?(bouchons|embouteillages) sur|comment est (le trafic|la circulation)|prochain (train|bus|métro)
    orders: ^(commande[rz]?|réserve[rz]?) \S+|où (en )?est (ma commande|mon colis)
