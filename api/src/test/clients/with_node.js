// Uses the tables of Shop.java through node-postgres. The PG variables say where the server is.
const assert = require('node:assert/strict');
const { Client } = require('pg');

async function main() {
  const client = new Client();
  await client.connect();
  const rows = async (...query) => (await client.query(...query)).rows;

  assert.deepEqual(await rows('SELECT tablename FROM pg_catalog.pg_tables WHERE schemaname = $1', ['public']), [
    { tablename: 'orders' },
  ]);
  assert.deepEqual(
    await rows(
      'SELECT column_name FROM information_schema.key_column_usage WHERE table_name = $1 ORDER BY ordinal_position',
      ['orders'],
    ),
    [{ column_name: 'shop' }, { column_name: 'id' }],
  );
  assert.deepEqual(await rows('SELECT count(*), max(id) FROM orders'), [{ count: '3', max: 2 }]);
  for (const paid of [true, false]) {
    const text = 'SELECT id, price FROM orders WHERE paid = $1 AND weight > $2 AND sold < $3 LIMIT $4';
    assert.deepEqual(await rows({ name: 'paid', text, values: [paid, 0.1, new Date(2025, 0), 5] }), [
      paid ? { id: 1, price: '12.50' } : { id: 2, price: '7.25' },
    ]);
  }
  assert.deepEqual(await rows('SELECT sales FROM takings WHERE shop = ANY($1::text[])', [['Liège', "'"]]), [{ sales: '1' }]);
  assert.deepEqual(await rows('SELECT id FROM orders WHERE id <> ALL($1) AND shop = ANY($2)', [[1, 7], ['Gent']]), [{ id: 2 }]);
  await assert.rejects(rows('SELECT * FROM orders WHERE id = $1', ['one']), { code: '22P02' });
  assert.equal((await client.query('SELECT 1; SELECT 2')).length, 2);
  await client.end();
  console.log('done');
}

main().catch((failure) => {
  console.error(failure);
  process.exit(1);
});
