-- Times are Unix seconds. A column that says JSON holds a value of mtjury.model.

-- Updates from Telegram. The body is dropped once handled; the id stays a while, against repeats.
CREATE TABLE inbox (
    update_id INTEGER PRIMARY KEY,
    arrival INTEGER NOT NULL,
    received_at REAL NOT NULL,
    body TEXT
) STRICT;
CREATE INDEX inbox_pending ON inbox (arrival) WHERE body IS NOT NULL;

CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

-- A campaign has no name, and so does not exist for anyone, while it is loaded or deleted in
-- small steps. Ids are never used again, because old buttons carry them.
CREATE TABLE campaigns (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT UNIQUE COLLATE NOCASE,
    source_language TEXT NOT NULL,
    target_language TEXT NOT NULL,
    design TEXT NOT NULL,  -- JSON
    rules TEXT NOT NULL,  -- JSON
    status TEXT NOT NULL CHECK (status IN ('running', 'paused', 'finished', 'closed')),
    has_texts INTEGER NOT NULL,
    scoring TEXT NOT NULL,
    created_at REAL NOT NULL,
    touched_at REAL NOT NULL,
    sampled INTEGER NOT NULL DEFAULT 0,
    planned INTEGER NOT NULL DEFAULT 0,
    counter INTEGER NOT NULL DEFAULT 0,  -- Numbers tickets and entries.
    unscored INTEGER NOT NULL DEFAULT 0  -- Some translation still lacks its statistics.
) STRICT;

CREATE TABLE segments (
    campaign_id INTEGER NOT NULL REFERENCES campaigns,
    number INTEGER NOT NULL,
    position INTEGER,  -- In the serving order; NULL for a blank line.
    withdrawn INTEGER NOT NULL DEFAULT 0,
    key TEXT NOT NULL,
    document TEXT NOT NULL,
    domain TEXT NOT NULL,
    source TEXT NOT NULL,
    refs TEXT NOT NULL,  -- JSON
    PRIMARY KEY (campaign_id, number)
) STRICT;
CREATE UNIQUE INDEX segments_in_order ON segments (campaign_id, position);

CREATE TABLE translations (
    campaign_id INTEGER NOT NULL REFERENCES campaigns,
    system TEXT NOT NULL,
    segment INTEGER NOT NULL,
    look INTEGER NOT NULL,  -- A digest, equal for texts that a reader can't tell apart.
    text TEXT NOT NULL,
    PRIMARY KEY (campaign_id, system, segment)
) STRICT;

CREATE TABLE statistics (
    campaign_id INTEGER NOT NULL REFERENCES campaigns,
    system TEXT NOT NULL,
    segment INTEGER NOT NULL,
    counts BLOB NOT NULL,
    PRIMARY KEY (campaign_id, system, segment)
) STRICT;

CREATE TABLE outside_scores (
    campaign_id INTEGER NOT NULL REFERENCES campaigns,
    metric TEXT NOT NULL,
    system TEXT NOT NULL,
    lower_is_better INTEGER NOT NULL,
    scores TEXT NOT NULL,  -- JSON
    PRIMARY KEY (campaign_id, metric, system)
) STRICT;

CREATE TABLE practice (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign_id INTEGER NOT NULL REFERENCES campaigns,
    source TEXT NOT NULL,
    translations TEXT NOT NULL,  -- JSON
    expected TEXT NOT NULL,
    reason TEXT NOT NULL,
    UNIQUE (campaign_id, source, translations)
) STRICT;

-- Only those who were admitted. The id is Telegram's, and also that of their private chat.
CREATE TABLE people (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL DEFAULT '',
    telegram_language TEXT NOT NULL DEFAULT '',
    chosen_language TEXT NOT NULL DEFAULT '',
    coordinator_by_link INTEGER NOT NULL DEFAULT 0,
    coordinator_by_setting INTEGER NOT NULL DEFAULT 0,
    blocked INTEGER NOT NULL DEFAULT 0,
    reminders INTEGER NOT NULL DEFAULT 1,
    told_about_telegram INTEGER NOT NULL DEFAULT 0,
    menu TEXT NOT NULL DEFAULT '',  -- A digest of the command menu that their chat has.
    current_member_id INTEGER,
    awaited TEXT,  -- JSON: what their next message is taken for.
    last_update_id INTEGER  -- So that an update replayed after a crash acts once.
) STRICT;

CREATE TABLE co_coordinators (
    campaign_id INTEGER NOT NULL REFERENCES campaigns,
    person_id INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    PRIMARY KEY (person_id, campaign_id)
) STRICT;

CREATE TABLE invitations (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    code TEXT NOT NULL UNIQUE,
    campaign_id INTEGER REFERENCES campaigns,  -- NULL makes a coordinator of the whole bot.
    role TEXT NOT NULL CHECK (role IN ('verifier', 'coordinator')),
    single_use INTEGER NOT NULL,
    expires_at REAL
) STRICT;

-- A half-made campaign and the files sent for it.
CREATE TABLE drafts (
    person_id INTEGER PRIMARY KEY REFERENCES people ON DELETE CASCADE,
    state TEXT NOT NULL  -- JSON
) STRICT;
CREATE TABLE draft_files (
    person_id INTEGER NOT NULL REFERENCES drafts ON DELETE CASCADE,
    name TEXT NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (person_id, name)
) STRICT;

-- A verifier in one campaign. No person stands behind one who was imported or asked to be forgotten.
CREATE TABLE members (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign_id INTEGER NOT NULL REFERENCES campaigns,
    person_id INTEGER REFERENCES people ON DELETE SET NULL,
    name TEXT NOT NULL,
    native INTEGER,
    excluded INTEGER NOT NULL DEFAULT 0,
    removed INTEGER NOT NULL DEFAULT 0,
    coordinated INTEGER NOT NULL DEFAULT 0,  -- Was a coordinator at some time while judging.
    share_cap REAL,
    done INTEGER NOT NULL DEFAULT 0,
    checks TEXT NOT NULL DEFAULT '',  -- Oldest first: 1 for passed, 0 for missed.
    since_check INTEGER NOT NULL DEFAULT 0,
    last_ticket INTEGER NOT NULL DEFAULT 0,  -- No waiting task up to this one is for them.
    active_at REAL NOT NULL,
    reminded_on_day INTEGER NOT NULL DEFAULT 0,  -- Counted from active_at.
    called INTEGER NOT NULL DEFAULT 0,  -- Told that there is work again.
    thanked INTEGER NOT NULL DEFAULT 0,
    flagged INTEGER NOT NULL DEFAULT 0,
    UNIQUE (campaign_id, name),
    UNIQUE (person_id, campaign_id)
) STRICT;

-- The scheduler's state: see mtjury/scheduling/ledger.py.
CREATE TABLE lineups (
    id INTEGER PRIMARY KEY,
    campaign_id INTEGER NOT NULL REFERENCES campaigns,
    systems TEXT NOT NULL,  -- JSON
    playing TEXT NOT NULL,  -- JSON
    position INTEGER NOT NULL DEFAULT 0,
    served INTEGER NOT NULL DEFAULT 0,
    lead REAL NOT NULL DEFAULT 0,
    compared INTEGER NOT NULL DEFAULT 0,
    open INTEGER NOT NULL DEFAULT 1,
    drawn_out INTEGER NOT NULL DEFAULT 0,
    retired INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX lineups_of_campaign ON lineups (campaign_id);

CREATE TABLE tasks (
    id INTEGER PRIMARY KEY,
    campaign_id INTEGER NOT NULL REFERENCES campaigns,
    lineup_id INTEGER NOT NULL REFERENCES lineups,
    position INTEGER NOT NULL,
    segment INTEGER NOT NULL,
    systems TEXT NOT NULL,  -- JSON
    wanted INTEGER NOT NULL,
    ticket INTEGER,
    entry INTEGER,
    entered INTEGER NOT NULL DEFAULT 0,
    holding INTEGER NOT NULL DEFAULT 0,
    readiness INTEGER NOT NULL DEFAULT 0,
    UNIQUE (lineup_id, segment)
) STRICT;
CREATE INDEX tasks_of_segment ON tasks (campaign_id, segment);
CREATE INDEX tasks_waiting ON tasks (campaign_id, ticket) WHERE ticket IS NOT NULL;
CREATE INDEX tasks_entered ON tasks (lineup_id, entry) WHERE entry IS NOT NULL;
CREATE INDEX tasks_holding ON tasks (lineup_id, position) WHERE holding;
CREATE INDEX tasks_ready ON tasks (lineup_id, readiness, position) WHERE readiness;

CREATE TABLE evidence (
    campaign_id INTEGER NOT NULL REFERENCES campaigns,
    a TEXT NOT NULL,
    b TEXT NOT NULL,
    aspect TEXT NOT NULL,
    state BLOB NOT NULL,
    PRIMARY KEY (campaign_id, a, b, aspect)
) STRICT;

-- The evidence as it was with every entry up to a number. It can always be worked out again.
CREATE TABLE checkpoints (
    campaign_id INTEGER NOT NULL REFERENCES campaigns,
    a TEXT NOT NULL,
    b TEXT NOT NULL,
    aspect TEXT NOT NULL,
    upto INTEGER NOT NULL,
    state BLOB NOT NULL,
    PRIMARY KEY (campaign_id, a, b, aspect, upto)
) STRICT;

-- What one verifier was handed: a task, an attention check or a practice item.
CREATE TABLE turns (
    id INTEGER PRIMARY KEY,
    campaign_id INTEGER NOT NULL REFERENCES campaigns,
    member_id INTEGER NOT NULL REFERENCES members,
    task_id INTEGER REFERENCES tasks,
    purpose TEXT NOT NULL CHECK (purpose IN ('task', 'check', 'practice')),
    segment INTEGER NOT NULL,  -- For practice, the id of its row.
    items TEXT NOT NULL DEFAULT '[]',  -- JSON: for each item, its systems in the order shown.
    decoy TEXT,  -- JSON: a check's damaged copy.
    state TEXT NOT NULL CHECK (state IN ('open', 'released', 'skipped', 'done')),
    touched_at REAL NOT NULL,
    UNIQUE (task_id, member_id)
) STRICT;
CREATE INDEX turns_of_campaign ON turns (campaign_id);
CREATE INDEX turns_of_member ON turns (member_id, purpose, segment);
CREATE INDEX turns_open ON turns (campaign_id, member_id) WHERE state = 'open';

-- How many items of a lineup a verifier has had, to balance the sides.
CREATE TABLE sides (
    campaign_id INTEGER NOT NULL REFERENCES campaigns,
    member_id INTEGER NOT NULL REFERENCES members,
    systems TEXT NOT NULL,  -- JSON
    drawn INTEGER NOT NULL,
    PRIMARY KEY (campaign_id, member_id, systems)
) STRICT;

-- Everything that Undo can take back. An undo supersedes a row; it never erases one.
CREATE TABLE judgments (
    id INTEGER PRIMARY KEY,
    campaign_id INTEGER NOT NULL REFERENCES campaigns,
    member_id INTEGER NOT NULL REFERENCES members,
    turn_id INTEGER NOT NULL REFERENCES turns,
    kind TEXT NOT NULL CHECK (kind IN ('task', 'check', 'practice', 'skip', 'broken-source')),
    segment INTEGER NOT NULL,
    systems TEXT NOT NULL,  -- JSON, in the order shown.
    answers TEXT NOT NULL,  -- JSON
    outcome TEXT NOT NULL,  -- JSON
    passed INTEGER,  -- For a check.
    shared_from INTEGER,  -- The judgment of the same texts that this one repeats.
    entry INTEGER,
    message_id INTEGER,  -- The typed message that gave the answer.
    at REAL NOT NULL,
    seconds REAL,
    superseded_at REAL
) STRICT;
CREATE INDEX judgments_of_segment ON judgments (campaign_id, segment, member_id);
CREATE INDEX judgments_of_turn ON judgments (turn_id);
CREATE INDEX judgments_of_member ON judgments (member_id);
CREATE INDEX judgments_checks ON judgments (member_id, id, passed)
    WHERE passed IS NOT NULL AND superseded_at IS NULL;
CREATE INDEX judgments_typed ON judgments (member_id, message_id) WHERE message_id IS NOT NULL;

CREATE TABLE comments (
    campaign_id INTEGER NOT NULL REFERENCES campaigns,
    turn_id INTEGER NOT NULL REFERENCES turns,
    systems TEXT NOT NULL,  -- JSON
    text TEXT NOT NULL
) STRICT;
CREATE INDEX comments_of_campaign ON comments (campaign_id);
CREATE INDEX comments_of_turn ON comments (turn_id);

-- An import's rows count once first_entry is set, which is the last step of storing them.
CREATE TABLE imports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign_id INTEGER NOT NULL REFERENCES campaigns,
    ordered INTEGER NOT NULL,
    first_entry INTEGER,
    touched_at REAL NOT NULL
) STRICT;
CREATE TABLE imported (
    id INTEGER PRIMARY KEY,
    campaign_id INTEGER NOT NULL REFERENCES campaigns,
    import_id INTEGER NOT NULL,
    segment INTEGER NOT NULL,
    systems TEXT NOT NULL,  -- JSON
    verifier TEXT NOT NULL,
    judgment TEXT NOT NULL  -- JSON
) STRICT;
CREATE INDEX imported_of_segment ON imported (campaign_id, segment);
CREATE INDEX imported_of_import ON imported (import_id);

-- The one live card of each member. A button carries the random version that it was drawn for.
CREATE TABLE cards (
    member_id INTEGER PRIMARY KEY REFERENCES members,
    campaign_id INTEGER NOT NULL REFERENCES campaigns,
    version INTEGER NOT NULL DEFAULT 1,
    changed_at REAL NOT NULL DEFAULT 0,
    view TEXT NOT NULL DEFAULT 'welcome',
    turn_id INTEGER,
    answers TEXT NOT NULL DEFAULT '[]',  -- JSON: the questions answered so far.
    started_at REAL NOT NULL DEFAULT 0,  -- When the item came up.
    typed_id INTEGER,  -- The message that gave the last typed answer.
    message_id INTEGER,
    shown_version INTEGER NOT NULL DEFAULT 0,
    shown_at REAL NOT NULL DEFAULT 0,
    shown_head TEXT NOT NULL DEFAULT ''  -- A digest of a long item's earlier messages.
) STRICT;

-- Messages that nobody asked for, until they are sent.
CREATE TABLE notices (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign_id INTEGER NOT NULL REFERENCES campaigns,
    person_id INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    kind TEXT NOT NULL,
    member_id INTEGER,
    detail TEXT NOT NULL
) STRICT;
