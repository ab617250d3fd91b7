# The intent that each of the public sets' labels stands for. A label that is left out is too mixed to learn from.
timers.set: [home/alarm_set, clinc/alarm, clinc/timer, clinc/reminder_update]
timers.check: [home/alarm_query, clinc/reminder]
timers.cancel: [home/alarm_remove]
lists.add: [home/lists_createoradd, clinc/shopping_list_update, clinc/todo_list_update]
lists.read: [home/lists_query, clinc/shopping_list, clinc/todo_list]
lists.remove: [home/lists_remove]
clock.time: [home/datetime_query, home/datetime_convert, clinc/time, clinc/timezone]
clock.date: [clinc/date]
maths.calculate: [home/qa_maths, clinc/calculator]
maths.convert: [clinc/measurement_conversion]
control.volume: [home/audio_volume_up, home/audio_volume_down, home/audio_volume_mute, clinc/change_volume,
  clinc/whisper_mode]
control.speed: [clinc/change_speed]
control.stop: [home/general_commandstop, clinc/cancel]
control.repeat: [home/general_repeat, clinc/repeat]
help.ask: [clinc/what_can_i_ask_you]
help.settings: [clinc/change_accent, clinc/change_ai_name, clinc/change_language, clinc/reset_settings,
  clinc/sync_device]
home.on: [home/iot_hue_lighton, home/iot_wemo_on]
home.off: [home/iot_hue_lightoff, home/iot_wemo_off]
home.brighter: [home/iot_hue_lightup]
home.dimmer: [home/iot_hue_lightdim]
home.colour: [home/iot_hue_lightchange]
home.vacuum: [home/iot_cleaning]
home.other: [home/iot_coffee, clinc/smart_home]
weather.ask: [home/weather_query, clinc/weather]
calendar.read: [home/calendar_query, clinc/calendar, clinc/meeting_schedule]
calendar.add: [home/calendar_set, clinc/calendar_update, clinc/schedule_meeting]
calendar.remove: [home/calendar_remove]
media.play: [home/play_music, home/play_radio, home/play_podcasts, home/play_audiobook, clinc/play_music]
media.control: [home/music_settings, home/music_likeness, home/music_dislikeness, clinc/next_song,
  clinc/update_playlist]
media.query: [home/music_query, clinc/what_song]
mail.use: [home/email_query, home/email_sendemail]
messages.use: [home/email_addcontact, home/email_querycontact, home/social_post, home/social_query, clinc/text,
  clinc/make_call, clinc/share_location, clinc/find_phone]
news.ask: [home/news_query, clinc/travel_alert]
prices.ask: [home/qa_stock, home/qa_currency, clinc/exchange_rate]
traffic.ask: [home/transport_traffic, home/transport_query, clinc/traffic, clinc/directions, clinc/distance,
  clinc/flight_status, clinc/current_location]
places.ask: [home/recommendation_events, home/recommendation_locations, clinc/restaurant_reviews,
  clinc/restaurant_suggestion, clinc/how_busy, clinc/accept_reservations]
orders.use: [home/takeaway_order, home/takeaway_query, home/transport_taxi, home/transport_ticket, clinc/order,
  clinc/order_status, clinc/uber, clinc/book_flight, clinc/book_hotel, clinc/car_rental,
  clinc/restaurant_reservation, clinc/cancel_reservation, clinc/confirm_reservation, clinc/schedule_maintenance]
accounts.use: [clinc/account_blocked, clinc/application_status, clinc/apr, clinc/balance, clinc/bill_balance,
  clinc/bill_due, clinc/card_declined, clinc/credit_limit, clinc/credit_limit_change, clinc/credit_score,
  clinc/damaged_card, clinc/expiration_date, clinc/freeze_account, clinc/income, clinc/insurance,
  clinc/interest_rate, clinc/international_fees, clinc/min_payment, clinc/order_checks, clinc/pay_bill,
  clinc/payday, clinc/pin_change, clinc/pto_balance, clinc/pto_request, clinc/pto_request_status, clinc/pto_used,
  clinc/redeem_rewards, clinc/replacement_card_duration, clinc/report_fraud, clinc/report_lost_card,
  clinc/rewards_balance, clinc/routing, clinc/spending_history, clinc/taxes, clinc/transactions, clinc/transfer,
  clinc/travel_notification]
car.ask: [clinc/gas, clinc/tire_pressure, clinc/last_maintenance]
talk: [home/cooking_query, home/cooking_recipe, home/general_affirm, home/general_confirm, home/general_dontcare,
  home/general_explain, home/general_greet, home/general_joke, home/general_negate, home/general_praise,
  home/general_quirky, home/qa_definition, home/qa_factoid, clinc/are_you_a_bot, clinc/calories, clinc/carry_on,
  clinc/change_user_name, clinc/cook_time, clinc/definition, clinc/do_you_have_pets, clinc/flip_coin,
  clinc/food_last, clinc/fun_fact, clinc/goodbye, clinc/greeting, clinc/how_old_are_you,
  clinc/improve_credit_score, clinc/ingredient_substitution, clinc/ingredients_list, clinc/international_visa,
  clinc/jump_start, clinc/maybe, clinc/meal_suggestion, clinc/meaning_of_life, clinc/no, clinc/nutrition_info,
  clinc/oil_change_how, clinc/oil_change_when, clinc/plug_type, clinc/recipe, clinc/roll_dice, clinc/spelling,
  clinc/tell_joke, clinc/thank_you, clinc/translate, clinc/travel_suggestion, clinc/user_name, clinc/vaccines,
  clinc/what_are_your_hobbies, clinc/what_is_your_name, clinc/where_are_you_from, clinc/who_do_you_work_for,
  clinc/who_made_you, clinc/yes]
# Neither set has a place for these. They are learnt as talk, but do not count as such in the score.
other: [home/play_game, home/recommendation_movies, clinc/oos, clinc/direct_deposit, clinc/gas_type, clinc/mpg,
  clinc/insurance_change, clinc/lost_luggage, clinc/new_card, clinc/rollover_401k, clinc/tire_change, clinc/w2]
