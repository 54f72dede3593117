// SQLite's workload: fills a table in memory, and runs joins, updates and window functions on it.
#include "sqlite3.h"
#include <stdio.h>

static const char script[] =
    "CREATE TABLE sale(id INTEGER PRIMARY KEY, shop INT, item TEXT, price REAL);"
    "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3000)"
    " INSERT INTO sale SELECT i, i * 7919 % 53, printf('item-%x', i * 104729 % 997), i % 211 / 4.0 FROM n;"
    "CREATE INDEX by_item ON sale(item, shop);"
    "SELECT shop, count(*), sum(price), max(item) FROM sale GROUP BY shop ORDER BY 3 DESC, 1 LIMIT 5;"
    "SELECT count(*), total(a.price - b.price * 0.5) FROM sale a JOIN sale b USING (item) WHERE a.shop < b.shop;"
    "UPDATE sale SET item = upper(item) WHERE item LIKE '%a%';"
    "SELECT max(run) FROM (SELECT sum(price) OVER (PARTITION BY shop ORDER BY id) AS run FROM sale);"
    "DELETE FROM sale WHERE id % 3 = 0;"
    "SELECT length(json_group_array(json_object('i', item, 'p', price))) FROM sale;"
    "PRAGMA integrity_check;";

static int print_row(void *unused, int count, char **values, char **names)
{
    for (int i = 0; i < count; i++)
        printf("%s%c", values[i], i + 1 < count ? '|' : '\n');
    return 0;
}

int main(void)
{
    sqlite3 *db;
    return sqlite3_open(":memory:", &db) || sqlite3_exec(db, script, print_row, NULL, NULL);
}
