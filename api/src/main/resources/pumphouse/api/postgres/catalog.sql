-- PostgreSQL 15's catalog, as far as clients read it, in DuckDB's SQL. Statements end at a semicolon that ends a line.
-- Object ids: 10 the user, 11 pg_catalog, 2200 public, 13000 information_schema, 16384 the database. A relation's
-- index has the relation's id plus 1, and its key constraint the id plus 2.

SET GLOBAL TimeZone = 'UTC';
SET temp_directory = '';
SET enable_external_access = false;
SET lock_configuration = true;

CREATE SCHEMA information;
CREATE TYPE name AS VARCHAR;

-- What the server fills in. The columns have names of their own, so that no argument of a macro is mistaken for one.

CREATE TABLE known_types (
  type_id INT, type_name TEXT, type_sql TEXT, type_length SMALLINT, type_category TEXT, type_element INT, type_array INT);
CREATE TABLE known_relations (relation_id INT, relation_name TEXT, relation_is_view BOOL);
CREATE TABLE known_columns (
  column_relation INT, column_number SMALLINT, column_label TEXT, column_type INT, column_modifier INT,
  column_is_nullable BOOL, column_key_position INT);
CREATE TABLE known_settings (setting_name TEXT, setting_value TEXT);

-- The session. A statement that asks about its settings brings them along, in place of the empty known_settings.

CREATE MACRO current_setting(wanted) AS coalesce(
  (SELECT setting_value FROM known_settings WHERE lower(setting_name) = lower(wanted)),
  error('There is no setting called ' || wanted)),
  (wanted, missing_ok) AS (SELECT setting_value FROM known_settings WHERE lower(setting_name) = lower(wanted));
CREATE MACRO version() AS 'PostgreSQL ' || current_setting('server_version');
CREATE MACRO current_database() AS 'pumphouse';
CREATE MACRO current_catalog() AS 'pumphouse';
CREATE MACRO current_user() AS 'pumphouse';
CREATE MACRO session_user() AS 'pumphouse';
CREATE MACRO current_schema() AS 'public';
CREATE MACRO current_schemas(implicit) AS CASE WHEN implicit THEN ['pg_catalog', 'public'] ELSE ['public'] END;
CREATE MACRO pg_backend_pid() AS current_setting('pumphouse.process_id')::INT;
CREATE MACRO pg_is_in_recovery() AS false;
CREATE VIEW pg_settings(name, setting) AS FROM known_settings;

-- Names and types

CREATE TABLE known_keywords AS
SELECT keyword_name AS word, if(keyword_category = 'reserved', 'R', 'U') AS catcode FROM duckdb_keywords();
CREATE MACRO quote_ident(label) AS CASE
  WHEN regexp_full_match(label, '[a-z_][a-z0-9_]*') AND label NOT IN (SELECT word FROM known_keywords WHERE catcode = 'R')
  THEN label ELSE '"' || replace(label, '"', '""') || '"' END;
CREATE MACRO unqualified(path) AS regexp_replace(path::TEXT, '^"?(public|pg_catalog)"?\.', '');
CREATE MACRO unquoted(word) AS
  CASE WHEN starts_with(word, '"') THEN replace(word[2:-2], '""', '"') ELSE lower(word) END;
CREATE MACRO format_type(wanted, modifier) AS (
  SELECT CASE WHEN coalesce(modifier, -1) < 4 THEN type_sql
    WHEN type_name = 'numeric' THEN type_sql || '(' || ((modifier - 4) >> 16) || ',' || ((modifier - 4) & 65535) || ')'
    ELSE type_sql || '(' || (modifier - 4) || ')' END
  FROM known_types WHERE type_id = wanted);
CREATE MACRO to_regtype(path) AS (SELECT type_id FROM known_types WHERE unquoted(unqualified(path)) IN (type_name, type_sql));
CREATE MACRO to_regclass(path) AS coalesce(try_cast(path AS INT),
  (SELECT relation_id FROM known_relations WHERE relation_name = unquoted(unqualified(path))));
CREATE MACRO to_regnamespace(path) AS CASE unquoted(path) WHEN 'public' THEN 2200 WHEN 'pg_catalog' THEN 11 END;
CREATE MACRO to_regproc(path) AS unqualified(path);
CREATE MACRO regtype_name(wanted) AS format_type(coalesce(try_cast(wanted AS INT), to_regtype(wanted::TEXT)), NULL);
CREATE MACRO regclass_name(wanted) AS (SELECT quote_ident(relation_name) FROM known_relations WHERE relation_id = wanted);
CREATE MACRO regnamespace_name(wanted) AS CASE wanted WHEN 2200 THEN 'public' WHEN 11 THEN 'pg_catalog' END;
CREATE MACRO regproc_name(wanted) AS wanted;
CREATE MACRO pg_get_userbyid(wanted) AS 'pumphouse';
CREATE MACRO pg_encoding_to_char(wanted) AS 'UTF8';
CREATE MACRO pg_table_is_visible(wanted) AS true;
CREATE MACRO pg_type_is_visible(wanted) AS true;
CREATE MACRO pg_function_is_visible(wanted) AS true;
CREATE MACRO array_upper(items, dimension) AS nullif(len(items), 0);
CREATE MACRO _pg_expandarray(items) AS unnest(list_transform(items, lambda item, place: {'x': item, 'n': place::INT}));

CREATE MACRO grants_reading(privileges) AS regexp_matches(privileges, '(?i)select|usage|connect');
CREATE MACRO has_table_privilege(a, b) AS grants_reading(b), (a, b, c) AS grants_reading(c);
CREATE MACRO has_any_column_privilege(a, b) AS grants_reading(b), (a, b, c) AS grants_reading(c);
CREATE MACRO has_schema_privilege(a, b) AS grants_reading(b), (a, b, c) AS grants_reading(c);
CREATE MACRO has_database_privilege(a, b) AS grants_reading(b), (a, b, c) AS grants_reading(c);

-- The database, its tables and views, and their keys

CREATE VIEW pg_database AS
SELECT 16384 AS oid, 'pumphouse' AS datname, 10 AS datdba, 6 AS encoding, 'c' AS datlocprovider, false AS datistemplate,
  true AS datallowconn, -1 AS datconnlimit, 1663 AS dattablespace, 'C' AS datcollate, 'C' AS datctype,
  NULL::TEXT AS daticulocale, NULL::TEXT[] AS datacl;
CREATE VIEW pg_tablespace AS
SELECT 1663 AS oid, 'pg_default' AS spcname, 10 AS spcowner, NULL::TEXT[] AS spcacl, NULL::TEXT[] AS spcoptions;
CREATE VIEW pg_roles AS
SELECT 10 AS oid, 'pumphouse' AS rolname, false AS rolsuper, true AS rolinherit, false AS rolcreaterole,
  false AS rolcreatedb, true AS rolcanlogin, false AS rolreplication, -1 AS rolconnlimit,
  NULL::TIMESTAMP AS rolvaliduntil, false AS rolbypassrls;
CREATE VIEW pg_user AS SELECT rolname AS usename, oid AS usesysid, false AS usecreatedb, false AS usesuper FROM pg_roles;
CREATE VIEW pg_namespace AS
SELECT *, 10 AS nspowner, NULL::TEXT[] AS nspacl
FROM (VALUES (11, 'pg_catalog'), (2200, 'public'), (13000, 'information_schema')) AS schemas(oid, nspname);
CREATE VIEW pg_am AS SELECT * FROM (VALUES (2, 'heap', 't'), (403, 'btree', 'i')) AS methods(oid, amname, amtype);

CREATE VIEW pg_type AS
SELECT type_id AS oid, type_name AS typname, 11 AS typnamespace, 10 AS typowner, type_length AS typlen,
  type_length BETWEEN 1 AND 8 AS typbyval, 'b' AS typtype, type_category AS typcategory, false AS typispreferred,
  true AS typisdefined, ',' AS typdelim, 0 AS typrelid, type_element AS typelem, type_array AS typarray,
  if(type_element = 0, type_name || 'in', 'array_in') AS typinput,
  if(type_element = 0, type_name || 'out', 'array_out') AS typoutput,
  if(type_element = 0, type_name || 'recv', 'array_recv') AS typreceive, 'i' AS typalign,
  if(type_length < 0, 'x', 'p') AS typstorage, false AS typnotnull, 0 AS typbasetype, -1 AS typtypmod, 0 AS typndims,
  0 AS typcollation, NULL::TEXT AS typdefault, NULL::TEXT[] AS typacl
FROM known_types;

-- A view's key may hold NULL, so it is a unique index and no constraint.
CREATE VIEW known_keys AS
SELECT column_relation AS key_relation, NOT relation_is_view AS key_is_primary,
  relation_name || if(relation_is_view, '_key', '_pkey') AS key_name,
  list(column_number ORDER BY column_key_position) AS key_numbers,
  list(quote_ident(column_label) ORDER BY column_key_position) AS key_labels
FROM known_columns JOIN known_relations ON relation_id = column_relation
WHERE column_key_position > 0 GROUP BY column_relation, relation_name, relation_is_view;

CREATE VIEW pg_class AS
SELECT oid, relname, 2200 AS relnamespace, 0 AS reltype, 0 AS reloftype, 10 AS relowner,
  if(relkind = 'i', 403, 2) AS relam, 0 AS reltablespace, 0 AS relpages, -1::REAL AS reltuples, 0 AS reltoastrelid,
  oid IN (SELECT key_relation FROM known_keys) AS relhasindex, false AS relisshared, 'p' AS relpersistence, relkind,
  (SELECT count(*) FROM known_columns WHERE column_relation = oid)::SMALLINT AS relnatts, 0::SMALLINT AS relchecks,
  false AS relhasrules, false AS relhastriggers, false AS relhassubclass, false AS relrowsecurity,
  false AS relforcerowsecurity, true AS relispopulated, 'd' AS relreplident, false AS relispartition,
  NULL::TEXT[] AS relacl, NULL::TEXT[] AS reloptions, NULL::TEXT AS relpartbound
FROM (
  SELECT relation_id AS oid, relation_name AS relname, if(relation_is_view, 'm', 'r') AS relkind FROM known_relations
  UNION ALL SELECT key_relation + 1, key_name, 'i' FROM known_keys);

CREATE VIEW pg_attribute AS
SELECT column_relation AS attrelid, column_label AS attname, column_type AS atttypid, -1 AS attstattarget,
  typlen AS attlen, column_number AS attnum, 0 AS attndims, column_modifier AS atttypmod, typstorage AS attstorage,
  '' AS attcompression, NOT column_is_nullable AS attnotnull, false AS atthasdef, '' AS attidentity, '' AS attgenerated,
  false AS attisdropped, true AS attislocal, 0 AS attinhcount, 0 AS attcollation, NULL::TEXT[] AS attacl,
  NULL::TEXT[] AS attoptions, NULL::TEXT[] AS attfdwoptions
FROM known_columns JOIN pg_type ON oid = column_type;

CREATE VIEW pg_index AS
SELECT key_relation + 1 AS indexrelid, key_relation AS indrelid, len(key_numbers)::SMALLINT AS indnatts,
  indnatts AS indnkeyatts, true AS indisunique, false AS indnullsnotdistinct, key_is_primary AS indisprimary,
  false AS indisexclusion, true AS indimmediate, false AS indisclustered, true AS indisvalid, true AS indisready,
  true AS indislive, false AS indisreplident, key_numbers AS indkey,
  list_transform(key_numbers, lambda number: 0::SMALLINT) AS indoption, indoption AS indclass, NULL::TEXT AS indexprs,
  NULL::TEXT AS indpred
FROM known_keys;

CREATE VIEW pg_constraint AS
SELECT key_relation + 2 AS oid, key_name AS conname, 2200 AS connamespace, 'p' AS contype, false AS condeferrable,
  false AS condeferred, true AS convalidated, key_relation AS conrelid, 0 AS contypid, key_relation + 1 AS conindid,
  0 AS conparentid, 0 AS confrelid, ' ' AS confupdtype, ' ' AS confdeltype, ' ' AS confmatchtype, true AS conislocal,
  key_numbers AS conkey, NULL::SMALLINT[] AS confkey, NULL::TEXT AS conbin
FROM known_keys WHERE key_is_primary;

CREATE MACRO index_definition(wanted, place) AS (
  SELECT CASE WHEN place > 0 THEN key_labels[place]
    ELSE 'CREATE UNIQUE INDEX ' || quote_ident(key_name) || ' ON public.' || regclass_name(key_relation)
      || ' USING btree (' || array_to_string(key_labels, ', ') || ')' END
  FROM known_keys WHERE key_relation + 1 = wanted);
CREATE MACRO pg_get_indexdef(wanted) AS index_definition(wanted, 0), (wanted, place, pretty) AS index_definition(wanted, place);
CREATE MACRO pg_get_constraintdef(wanted, pretty := false) AS (
  SELECT 'PRIMARY KEY (' || array_to_string(key_labels, ', ') || ')' FROM known_keys WHERE key_relation + 2 = wanted);

CREATE VIEW pg_tables AS
SELECT 'public' AS schemaname, relname AS tablename, 'pumphouse' AS tableowner, NULL::TEXT AS tablespace,
  relhasindex AS hasindexes
FROM pg_class WHERE relkind = 'r';
CREATE VIEW pg_matviews AS
SELECT 'public' AS schemaname, relname AS matviewname, 'pumphouse' AS matviewowner, true AS ispopulated,
  NULL::TEXT AS definition
FROM pg_class WHERE relkind = 'm';
CREATE VIEW pg_indexes AS
SELECT 'public' AS schemaname, relation_name AS tablename, key_name AS indexname, NULL::TEXT AS tablespace,
  pg_get_indexdef(relation_id + 1) AS indexdef
FROM known_keys JOIN known_relations ON relation_id = key_relation;

-- The standard's views. PostgreSQL leaves materialized views out of them, which would hide those from many tools.

CREATE VIEW information.schemata AS
SELECT 'pumphouse' AS catalog_name, nspname AS schema_name, 'pumphouse' AS schema_owner FROM main.pg_namespace;
CREATE VIEW information.tables AS
SELECT 'pumphouse' AS table_catalog, 'public' AS table_schema, relation_name AS table_name,
  if(relation_is_view, 'VIEW', 'BASE TABLE') AS table_type, 'NO' AS is_insertable_into
FROM known_relations;
CREATE VIEW information.views AS
SELECT table_catalog, table_schema, table_name, NULL::TEXT AS view_definition, 'NO' AS is_updatable
FROM information.tables WHERE table_type = 'VIEW';
CREATE VIEW information.columns AS
SELECT 'pumphouse' AS table_catalog, 'public' AS table_schema, relation_name AS table_name, column_label AS column_name,
  column_number::INT AS ordinal_position, NULL::TEXT AS column_default, if(column_is_nullable, 'YES', 'NO') AS is_nullable,
  type_sql AS data_type,
  CASE WHEN type_category = 'S' THEN nullif(column_modifier, -1) - 4 END AS character_maximum_length,
  CASE WHEN type_name = 'numeric' THEN (nullif(column_modifier, -1) - 4) >> 16 WHEN type_name = 'float4' THEN 24
    WHEN type_name = 'float8' THEN 53 WHEN type_category = 'N' THEN 8 * type_length END AS numeric_precision,
  CASE WHEN type_name = 'numeric' THEN 10 WHEN type_category = 'N' THEN 2 END AS numeric_precision_radix,
  CASE WHEN type_name = 'numeric' THEN (nullif(column_modifier, -1) - 4) & 65535
    WHEN type_name IN ('int2', 'int4', 'int8') THEN 0 END AS numeric_scale,
  CASE WHEN type_name = 'date' THEN 0 WHEN type_category IN ('D', 'T') THEN 6 END AS datetime_precision,
  NULL::TEXT AS collation_name, NULL::TEXT AS domain_name, 'pumphouse' AS udt_catalog, 'pg_catalog' AS udt_schema,
  type_name AS udt_name, 'NO' AS is_identity, 'NEVER' AS is_generated, 'NO' AS is_updatable
FROM known_columns JOIN known_relations ON relation_id = column_relation JOIN known_types ON type_id = column_type;
CREATE VIEW information.table_constraints AS
SELECT 'pumphouse' AS constraint_catalog, 'public' AS constraint_schema, key_name AS constraint_name,
  'pumphouse' AS table_catalog, 'public' AS table_schema, relation_name AS table_name, 'PRIMARY KEY' AS constraint_type
FROM known_keys JOIN known_relations ON relation_id = key_relation WHERE key_is_primary;
CREATE VIEW information.key_column_usage AS
SELECT constraints.* EXCLUDE (constraint_type), column_label AS column_name, column_key_position AS ordinal_position
FROM information.table_constraints AS constraints
JOIN known_relations ON relation_name = table_name JOIN known_columns ON column_relation = relation_id
WHERE column_key_position > 0;
CREATE VIEW information.constraint_column_usage AS SELECT * EXCLUDE (ordinal_position) FROM information.key_column_usage;

-- What Pumphouse does not have, and clients ask about

CREATE TABLE information.referential_constraints (
  constraint_catalog TEXT, constraint_schema TEXT, constraint_name TEXT, unique_constraint_catalog TEXT,
  unique_constraint_schema TEXT, unique_constraint_name TEXT, update_rule TEXT, delete_rule TEXT);
CREATE TABLE pg_attrdef (oid INT, adrelid INT, adnum SMALLINT, adbin TEXT);
CREATE TABLE pg_auth_members (roleid INT, member INT, grantor INT, admin_option BOOL);
CREATE TABLE pg_collation (oid INT, collname TEXT, collnamespace INT);
CREATE TABLE pg_depend (classid INT, objid INT, objsubid INT, refclassid INT, refobjid INT, refobjsubid INT, deptype TEXT);
CREATE TABLE pg_description (objoid INT, classoid INT, objsubid INT, description TEXT);
CREATE TABLE pg_enum (oid INT, enumtypid INT, enumsortorder REAL, enumlabel TEXT);
CREATE TABLE pg_extension (oid INT, extname TEXT, extowner INT, extnamespace INT, extversion TEXT);
CREATE TABLE pg_foreign_table (ftrelid INT, ftserver INT, ftoptions TEXT[]);
CREATE TABLE pg_inherits (inhrelid INT, inhparent INT, inhseqno INT, inhdetachpending BOOL);
CREATE TABLE pg_policy (
  oid INT, polname TEXT, polrelid INT, polcmd TEXT, polpermissive BOOL, polroles INT[], polqual TEXT, polwithcheck TEXT);
CREATE TABLE pg_proc (
  oid INT, proname TEXT, pronamespace INT, proowner INT, prolang INT, prokind TEXT, proretset BOOL, prorettype INT,
  proargtypes INT[], proallargtypes INT[], proargmodes TEXT[], proargnames TEXT[], prosrc TEXT);
CREATE TABLE pg_publication (oid INT, pubname TEXT, puballtables BOOL);
CREATE TABLE pg_publication_namespace (oid INT, pnpubid INT, pnnspid INT);
CREATE TABLE pg_publication_rel (oid INT, prpubid INT, prrelid INT, prqual TEXT, prattrs SMALLINT[]);
CREATE TABLE pg_range (rngtypid INT, rngsubtype INT, rngmultitypid INT);
CREATE TABLE pg_rewrite (oid INT, rulename TEXT, ev_class INT, ev_enabled TEXT);
CREATE TABLE pg_shdescription (objoid INT, classoid INT, description TEXT);
CREATE TABLE pg_stat_user_tables (relid INT, schemaname TEXT, relname TEXT, n_live_tup BIGINT);
CREATE TABLE pg_statistic_ext (oid INT, stxrelid INT, stxname TEXT, stxnamespace INT, stxstattarget INT, stxkind TEXT[]);
CREATE TABLE pg_trigger (oid INT, tgrelid INT, tgname TEXT, tgfoid INT, tgenabled TEXT, tgisinternal BOOL);
CREATE TABLE pg_views (schemaname TEXT, viewname TEXT, viewowner TEXT, definition TEXT);

CREATE MACRO col_description(relation, place) AS NULL::TEXT;
CREATE MACRO obj_description(wanted, catalog := NULL) AS NULL::TEXT;
CREATE MACRO shobj_description(wanted, catalog) AS NULL::TEXT;
CREATE MACRO pg_get_expr(tree, relation, pretty := false) AS NULL::TEXT;
CREATE MACRO pg_get_function_arguments(wanted) AS NULL::TEXT;
CREATE MACRO pg_get_function_result(wanted) AS NULL::TEXT;
CREATE MACRO pg_get_partkeydef(wanted) AS NULL::TEXT;
CREATE MACRO pg_get_statisticsobjdef_columns(wanted) AS NULL::TEXT;
CREATE MACRO pg_get_viewdef(wanted, pretty := false) AS NULL::TEXT;
CREATE MACRO pg_relation_is_publishable(wanted) AS false;
CREATE MACRO pg_relation_size(wanted) AS NULL::BIGINT;
CREATE MACRO pg_stat_get_numscans(wanted) AS NULL::BIGINT;
CREATE MACRO pg_table_size(wanted) AS NULL::BIGINT;
CREATE MACRO pg_total_relation_size(wanted) AS NULL::BIGINT;
CREATE MACRO pg_database_size(wanted) AS NULL::BIGINT;
CREATE MACRO pg_size_pretty(bytes) AS format_bytes(bytes);
