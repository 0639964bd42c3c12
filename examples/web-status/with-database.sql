-- Keeps the counts in MySQL or PostgreSQL too. At any moment they are those of some first part of the log.

CREATE SINK to_database FROM status_counts
  WITH (connector = 'jdbc', url = '${DATABASE_URL}', user = '${DATABASE_USER}', password = '${DATABASE_PASSWORD}',
        table = 'status_counts');
