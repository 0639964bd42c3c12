CREATE SOURCE readings (car VARCHAR, mph DOUBLE);

CREATE ALERT speeding ON readings PARTITION BY car
  WHEN miles_to_kilometres(mph) > 120 MESSAGE car || ' is too fast';
