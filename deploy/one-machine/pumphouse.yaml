host: 0.0.0.0
data: /var/lib/pumphouse/data
keys:
  - name: operator
    secret: ${PUMPHOUSE_KEY}
    role: admin
