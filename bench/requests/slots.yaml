# What the held-out requests that name a time, a length, an amount or an item should come to. Model-labelled,
# without sight of roomtone's answers. Each is known by the start of its SHA-256; slots.py explains the labels.
"fd95c231d5": at 12:00|00:00
"882e2d71e3": at 07:00
"1ab58898b5": at 06:00
"7e9895ad42": at 06:00 +1
"18e593cddc": at 05:00
"fa65ff9537": at 03:00
"ae9106a01d": at 06:00 +1
"43b5ee5e12": for 2400
"888ccad934": at 07:00
"96a3c96a1a": at 10:00|22:00
"d2a7a099eb": at 06:30
"18154be17c": at 06:00 +1
"5f7d974055": at 18:00 Tue
"ec62650a32": at 06:00 DAILY
"630cef05f9": at 05:00
"8413b4a9e3": at 06:00
"066f8eecf6": at 17:00 Tue
"6569f9827d": at 16:00
"90010f2d72": at 05:00 DAILY
"57e6c8e961": at 05:30
"b1ec38ab45": at 17:00
"dc2945d28f": at 08:00 Tue
"955a20e0e1": at 15:00
"ed944ddaf2": at 05:00
"a98ec40898": at 17:00
"483e0ed9e7": at 08:00
"f499a9c27a": at 05:30|17:30
"a41cac56a8": at 17:00
"f51f20e355": at 16:00 Tue
"80e8f09b8c": at 22:00
"99b507727e": at 06:00
"8d0aaae5c9": at 08:00
"ee6813319d": at * MONTHLY
"90d443523d": at 11:00 Mon
"a33c0f3423": at 10:00 +1
"d47971682f": at 10:00 +1
"8228f938bd": at 17:00 Sat
"500c29bb89": at * Tue
"80e0cedee9": at * 01-22
"6a474c2abf": at 14:00 +1
"e8b4de74c2": at * MONTHLY
"8a9f0c8880": add jeans
"444329a96f": add butter
"4ca92c103d": add mop
"c6b2a82961": add eggs
"87ff200d5d": add paper towels
"0bdf61f487": add gloria
"1f5232deef": add meeting
"cf2c8eacb1": remove mike stein @contacts
"07a9deed1a": remove buying eggs @to-do
"1f9ad96763": remove call newspaper @vacation
"3550773508": remove bread
"3bce6dc9ec": remove mark @christmas-gift
"4e87f04843": remove noodles
"f1dc45c8d9": remove bananas
"7c31bebbdb": remove tricep pulldown @workout
"a0201a5264": remove mike stein @contacts
"90a49346cf": remove milk
"1f6276038a": says 12
"7ea1fac1ec": says 2
"56836ce6b6": says 27
"93ce196b30": says 2
"5960b8a6f0": says 49
"56bfd2cbdd": says 6
"c1c2286730": says 523
"8f26cca503": says 6
"779be14cad": says 26
"2897ed756f": says 22.64
"cca7a3d36e": says 305
"1852e0ff8b": says 7
"c30bdaa6ff": says 8
"5a6592da82": at 03:00
"87cdb62b42": at 06:00
"9155cf5860": at 09:00 +1
"7c60b38398": at 06:00
"c51a16c86a": at 17:00
"2dfae9ed7c": at 06:00
"d4386141ec": at 09:00 +1
"7186161568": at 14:00
"2eefb60321": at 12:00
"8162402c74": at 17:00
"330256887c": at 05:00
"c778dbf231": at 17:30
"cc1a3304b2": at 12:00
"e30e748f92": at 04:30,10:30
"c630725567": at 06:00 +1
"127cf61b94": at 01:00,02:00
"4c75f25a7c": at 13:00,22:00
"cab503687c": at 05:00,16:00
"9c088ac193": says 195.3
"2869144ba6": says 1,275
"bff15a3a18": says 11
"e49cf1b969": says 4
"5d26e01e21": says 28
"29f2ecf6f5": says 8.94
"0e96930e9a": says 1/8
"b622d7e5ad": says 265,500
"8be8df56c4": says 2.503
"3db4c525f4": says 7,200
"7eb11a102e": says 121.2
"e463eeb42d": says 50
"b2ec7388a3": says 2.236
"a11b2ac87f": says 805
"8a72c218dd": says minus 1
"4c2cc93614": says 6
"c8503fc019": says 62.1
"463d261ae7": says 13
"c240db5db6": says 4.5
"73c7711ccf": says 425.2
"3ad2ce4ce5": says 283.5
"c0d86f5641": says 45.36
"73c5d456b2": says 8
"75bfa51b6f": says 0.0508
"d20d79565b": says 2.54
"c368d8507d": says 4
"37c32a4e56": says 60
"1b8d37bbf1": says 0.01
"eeacb72500": says 0.473
"c5ddaec1e5": says 3
"4673b18f5e": says 8
"604e18846e": says 6
"68ee9cf21f": at * +1
"43a342313c": at * Mon
"a07b78f721": at * Mon
"51b4a1446d": at 15:00 +1
"e9777687a2": at * Fri
"1e540f38c3": at * -23
"b39339073f": remove fries
"2ea7eab7bf": add papayas
"39d7ac01c5": add corn
"0cfece53cc": add beer
"a52dc7f612": add bread
"ef04b1aa75": add bread
"3121577417": add bread
"0c7468d0db": add kleenex
"195703e66c": add film
"925cf1880d": add bananas
"be5402a98b": add milk
"c7dc3701cc": add groceries
"7401635edd": add trash bags
"7af1eda574": add milk
"1474819bb7": add sharpies
"719c844018": add silverware
"38a2036db1": add blank cds
"46c2b2bcbb": add carrots
"7a0fa6d4bb": add soda
"3ca0b4d71c": remove canned olives
"531255ae17": add cherrios
"c2527d5ec8": add bananas
"4e99231395": add apples
"5fbacc1eb0": add tortillas
"f25e530690": for 120
"f19ceb99d9": for 2400
"453a7c2c68": for 3600
"715db3fa93": for 120
"24f3f47576": for 3600
"591cb5d4f2": for 7200
"6fb16d4e17": for 900
"4d964a45ad": for 2100
"bbd16b7a07": for 180
"6568fd570a": for 600
"893b9a3c56": for 300
"c5210b5468": for 5400
"2d71810890": at 16:00
"a56cc5003b": for 1800
"d28ea7ced0": for 600
"17153a0d88": for 1500
"ab1f478e8b": add vacuuming
"8287450b25": remove vacuuming @to-do
"d397e572a2": add feeding the fish
"32ac044fc1": remove laundry @to-do
"8bd5ee8772": add cleaning the toilet
"46c22d6516": add washing the dishes
"cc425a871d": add folding laundry
"c52177ba97": add watering the plants
"74642a4821": add get carpet cleaned
"006bb74b60": add paint shutters in spring
"39150d724d": add wash laundry
"4bc7716c29": remove lunch with david @to-do
"7e9b387bbc": add exercising
"fcaf4de70b": add mopping
"a32127875c": add meeting with carla
"da0b22252f": add wash the dog
"a18fb9e2f7": add wash the dog
"31af521d8e": add wash the dog
"15b0f94a06": cancel 21:30
"db56b25240": cancel 06:00
"4d4faac7bb": cancel 10:00
"67d90e2943": cancel 22:00
"587f594723": cancel 02:00
"63eed05f0e": cancel 07:00
"756098c8df": says 5 PM
"453866df8a": says 10 AM
"a0876725b3": day 14
"50e2154e4d": day 2
"738cce72dc": day 650
"b6ed3b11c1": day 4
"04882ec21a": day 8
"9e48771f31": says December 25
"43b5a2c8e8": says April 22
"c75484142e": says 22
"b6fb6d997a": says 31
"431191b0f2": has tomato
"bb1986c298": has milk
"f3f2527bb3": has toothpaste
"c46a00ee19": has elbow noodles
"863273c479": has butter
"649465a144": has cereal
"e605a71279": has eggs
"f49fec3851": has car wash @to-do
"43a6040d61": has unpacking groceries @to-do
"6351942508": has cleaning the outside windows @to-do
"353b43ba71": day 1
"a8810c330b": day 1
"732617c715": day 1
"a2290fc599": day 1
"2fabf520a9": day 1
"5b7e33bbe4": day 1
"2de8631392": day 1
"ac61299147": add carrots
"7e99711c51": add clean stovetop
"f4bfef51f4": remove excel file
"a387f1f653": at 09:00
"a565fbfd27": cancel 17:00
"f515b5ee44": says 3:30
"83a5983913": says 2
"21c2b14cb4": says 2.54
"ddd3ca518a": says 36
"f1d42e47a1": says 0.01
"b569813c97": says 2.1
