-- The tables as format 1 made them; format.go has the later changes.
-- Names are bytes, so that they sort alike in every locale.

CREATE TABLE daybook_format (format int NOT NULL);
INSERT INTO daybook_format VALUES (0);

CREATE TABLE daybook_rows (
    tbl   bytea,
    key   bytea,
    id    bytea,
    value bytea NOT NULL,
    PRIMARY KEY (tbl, key, id)
);

CREATE TABLE daybook_jobs (
    id      bytea PRIMARY KEY,
    record  bytea NOT NULL,       -- JSON; the next four columns repeat parts of it
    queue   text NOT NULL,
    state   text NOT NULL,
    at      timestamptz NOT NULL, -- when a queued job is due, or any other changed
    timeout bigint NOT NULL,      -- nanoseconds
    ticket  bigint,               -- the River job that carries the attempt
    holder  text                  -- the replica whose handler has not returned yet
);
CREATE INDEX daybook_jobs_agenda ON daybook_jobs (state, at) WHERE ticket IS NULL;
CREATE UNIQUE INDEX daybook_jobs_ticket ON daybook_jobs (ticket) WHERE ticket IS NOT NULL;

-- The planner's samples would outlive deleted data.
ALTER TABLE daybook_rows ALTER value SET STATISTICS 0;
ALTER TABLE daybook_jobs ALTER record SET STATISTICS 0;

CREATE TABLE daybook_replicas (name text PRIMARY KEY, seen timestamptz NOT NULL);

CREATE TABLE daybook_scrubs (id bigserial PRIMARY KEY);
