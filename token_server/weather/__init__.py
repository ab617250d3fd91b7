"""The forecast, from Home Assistant or Open-Meteo."""
