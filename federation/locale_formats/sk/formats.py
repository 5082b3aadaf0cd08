DATE_FORMAT = "j. n. Y"
DATETIME_FORMAT = "j. n. Y H:i"
