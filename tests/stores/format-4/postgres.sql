--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: alerts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.alerts (
    id text NOT NULL COLLATE pg_catalog."C",
    alert text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: attempts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.attempts (
    delivery_id bigint NOT NULL,
    number bigint NOT NULL,
    started_at bigint NOT NULL,
    duration_ms bigint NOT NULL,
    reply text COLLATE pg_catalog."C",
    error text COLLATE pg_catalog."C",
    may_have_acted bigint NOT NULL
);


--
-- Name: audit; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.audit (
    id bigint NOT NULL,
    at bigint NOT NULL,
    actor text NOT NULL COLLATE pg_catalog."C",
    action text NOT NULL COLLATE pg_catalog."C",
    outcome text NOT NULL COLLATE pg_catalog."C",
    message_id bigint,
    channel text COLLATE pg_catalog."C",
    destination text COLLATE pg_catalog."C",
    details text NOT NULL COLLATE pg_catalog."C",
    reason bytea,
    hash bytea NOT NULL
);


--
-- Name: audit_head; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.audit_head (
    id bigint NOT NULL,
    last_id bigint NOT NULL,
    link bytea NOT NULL
);


--
-- Name: batches; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.batches (
    id bigint NOT NULL,
    channel text NOT NULL COLLATE pg_catalog."C",
    destination text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL COLLATE pg_catalog."C",
    event_id text NOT NULL COLLATE pg_catalog."C",
    day text NOT NULL COLLATE pg_catalog."C",
    closed_at bigint NOT NULL,
    finished_at bigint,
    outputs bigint DEFAULT 0 NOT NULL,
    first_message bigint,
    last_message bigint,
    attempts bigint DEFAULT 0 NOT NULL,
    digest bytea,
    path text COLLATE pg_catalog."C",
    upload text COLLATE pg_catalog."C",
    handed_over bigint DEFAULT 0 NOT NULL
);


--
-- Name: catalog; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.catalog (
    channel text NOT NULL COLLATE pg_catalog."C",
    key bytea NOT NULL,
    message_id bigint NOT NULL
);


--
-- Name: contents; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.contents (
    id bigint NOT NULL,
    sealed bytea NOT NULL
);


--
-- Name: counts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.counts (
    writer text NOT NULL COLLATE pg_catalog."C",
    channel text NOT NULL COLLATE pg_catalog."C",
    destination text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL COLLATE pg_catalog."C",
    count bigint NOT NULL
);


--
-- Name: current_versions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.current_versions (
    channel text NOT NULL COLLATE pg_catalog."C",
    hash bytea NOT NULL
);


--
-- Name: deliveries; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.deliveries (
    id bigint NOT NULL,
    message_id bigint NOT NULL,
    channel text NOT NULL COLLATE pg_catalog."C",
    destination text NOT NULL COLLATE pg_catalog."C",
    place bigint NOT NULL,
    event_id text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL COLLATE pg_catalog."C",
    superseded bigint DEFAULT 0 NOT NULL,
    bytes bigint NOT NULL,
    awaited_until bigint,
    queued_at bigint NOT NULL,
    next_attempt_at bigint,
    finished_at bigint,
    attempts bigint DEFAULT 0 NOT NULL,
    ambiguous bigint DEFAULT 0 NOT NULL,
    error text COLLATE pg_catalog."C",
    error_detail bytea,
    compacted bigint DEFAULT 0 NOT NULL,
    waits_for text COLLATE pg_catalog."C",
    outside_queue text COLLATE pg_catalog."C",
    batch_id bigint
);


--
-- Name: delivery_ids; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.delivery_ids
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: duplicate_index; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.duplicate_index (
    fingerprint bytea NOT NULL,
    message_id bigint NOT NULL
);


--
-- Name: duplicate_keys; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.duplicate_keys (
    channel text NOT NULL COLLATE pg_catalog."C",
    message_id bigint NOT NULL,
    key bytea NOT NULL,
    content bigint,
    seen_at bigint NOT NULL
);


--
-- Name: environment; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.environment (
    name text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: facts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.facts (
    name text NOT NULL COLLATE pg_catalog."C",
    value bigint NOT NULL
);


--
-- Name: identities; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.identities (
    key bytea NOT NULL,
    channel text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL,
    content bigint,
    seen_at bigint NOT NULL
);


--
-- Name: job_ids; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.job_ids
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: jobs; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.jobs (
    id bigint NOT NULL,
    kind text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    started_at bigint NOT NULL,
    finished_at bigint,
    work text NOT NULL COLLATE pg_catalog."C",
    sealed bytea
);


--
-- Name: known_versions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.known_versions (
    channel text NOT NULL COLLATE pg_catalog."C",
    hash bytea NOT NULL
);


--
-- Name: last_heard; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.last_heard (
    channel text NOT NULL COLLATE pg_catalog."C",
    heard_at bigint NOT NULL
);


--
-- Name: leases; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.leases (
    name text NOT NULL COLLATE pg_catalog."C",
    token bigint NOT NULL,
    session bigint NOT NULL
);


--
-- Name: message_ids; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.message_ids
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: messages; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.messages (
    id bigint NOT NULL,
    channel text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL COLLATE pg_catalog."C",
    received_at bigint NOT NULL,
    changed_at bigint NOT NULL,
    version bigint DEFAULT 0 NOT NULL,
    bytes bigint NOT NULL,
    digest bytea,
    terms bytea,
    duplicate_of bigint,
    skipped_duplicate bigint DEFAULT 0 NOT NULL,
    fence bytea,
    awaited_until bigint,
    deaths bigint DEFAULT 0 NOT NULL,
    error text COLLATE pg_catalog."C",
    error_detail bytea,
    skipped text COLLATE pg_catalog."C",
    content_dropped_at bigint,
    compacted bigint DEFAULT 0 NOT NULL,
    correction_of bigint,
    corrected_by bigint,
    revisions text COLLATE pg_catalog."C"
);


--
-- Name: node_versions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.node_versions (
    node text NOT NULL COLLATE pg_catalog."C",
    channel text NOT NULL COLLATE pg_catalog."C",
    hash bytea NOT NULL
);


--
-- Name: nodes; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.nodes (
    session bigint NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    expires_at bigint NOT NULL,
    offers text NOT NULL COLLATE pg_catalog."C",
    report text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: notices; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.notices (
    number bigint NOT NULL,
    recipient text NOT NULL COLLATE pg_catalog."C",
    notice text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: outputs; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.outputs (
    id bigint NOT NULL,
    sealed bytea NOT NULL
);


--
-- Name: paused_channels; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.paused_channels (
    channel text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: queues; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.queues (
    channel text NOT NULL COLLATE pg_catalog."C",
    destination text NOT NULL COLLATE pg_catalog."C",
    state text DEFAULT 'active'::text NOT NULL COLLATE pg_catalog."C",
    reason text COLLATE pg_catalog."C",
    version bigint DEFAULT 0 NOT NULL,
    failures_in_a_row bigint DEFAULT 0 NOT NULL,
    token bigint,
    claimed bytea,
    batch_plan text COLLATE pg_catalog."C",
    batch_asked bigint
);


--
-- Name: records; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.records (
    id bigint NOT NULL,
    sealed bytea NOT NULL
);


--
-- Name: replies; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.replies (
    id bigint NOT NULL,
    sealed bytea NOT NULL
);


--
-- Name: revisions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.revisions (
    channel text NOT NULL COLLATE pg_catalog."C",
    revision text NOT NULL COLLATE pg_catalog."C",
    first_run_at bigint NOT NULL,
    loaded_at bigint,
    parts text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: search_terms; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.search_terms (
    bucket bigint NOT NULL,
    term bigint NOT NULL,
    message_id bigint NOT NULL
);


--
-- Name: secrets; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.secrets (
    id bigint NOT NULL,
    sealed bytea NOT NULL
);


--
-- Name: state; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.state (
    id bigint NOT NULL,
    channel text NOT NULL COLLATE pg_catalog."C",
    key bytea NOT NULL,
    written_at bigint NOT NULL,
    expires_at bigint,
    message_id bigint,
    sealed bytea NOT NULL
);


--
-- Name: state_ids; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.state_ids
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: state_turns; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.state_turns (
    channel text NOT NULL COLLATE pg_catalog."C",
    token bigint NOT NULL,
    since bigint NOT NULL,
    expires_at bigint NOT NULL
);


--
-- Name: storage_keys; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.storage_keys (
    id bytea NOT NULL,
    active bigint NOT NULL
);


--
-- Name: wrong_passwords; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.wrong_passwords (
    name_hash bytea NOT NULL,
    address text NOT NULL COLLATE pg_catalog."C",
    at bigint NOT NULL
);


--
-- Data for Name: alerts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.alerts (id, alert) FROM stdin;
\.


--
-- Data for Name: attempts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.attempts (delivery_id, number, started_at, duration_ms, reply, error, may_have_acted) FROM stdin;
1	1	1798742261663	1	AA	\N	1
2	1	1798742261719	0	AE	{"stage":"delivery","code":"rejected","reply":"AE"}	1
4	1	1798742261740	1	\N	{"stage":"delivery","code":"connection-refused","hint":"nothing listens on 127.0.0.1:12011; start the receiver or fix `address`"}	0
6	1	1798742261753	0	\N	\N	1
7	1	1798742261894	0	AA	\N	1
\.


--
-- Data for Name: audit; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.audit (id, at, actor, action, outcome, message_id, channel, destination, details, reason, hash) FROM stdin;
1	1798742261195	root	channel-pause	paused	\N	paused	\N	{}	\\x01eef8a03b9073ed4553a93a33b8cb0d0eaa2287d8351605d30ef2e6c238b37f67b3d334efcc2e2f140de3ae625b80ee21d1c295	\\x74f32a4c2f5ec1f585329571a4a160e0bc4fa35fd3865ff41eda0130ccf98ae6
2	1798742261386	root	destination-pause	paused	\N	numbering	first	{"was":"active"}	\N	\\xd7d5490c4d89ed62d35bf3bb52bef03d716006ce6519c56c48833caaaa17896e
3	1798742261542	root	config-load	loaded	\N	adt	\N	{"revision":"45f6152bc53b"}	\N	\\x11273585ea627dda0c45f703285828241e920de23e6b617243d3e7200ce7a39d
4	1798742261543	root	config-load	loaded	\N	numbering	\N	{"revision":"b4a57b5ecfe9"}	\N	\\x30329ae3b871ada44d51ae4b094c7162238acc4844e43478159341fde2bc35d8
5	1798742261544	root	config-load	loaded	\N	dropping	\N	{"revision":"67ae3f8401c8"}	\N	\\x072e6a1fcf7b5cf7359daa40b1f481d636fef310d74e4c7e32e83b88d0e57fbd
6	1798742261545	root	config-load	loaded	\N	paused	\N	{"revision":"7f221e592773"}	\N	\\x1a0566fca89ebe0db50e0a654bc892dee978f9f8ed3064dbdb6cc17bcdcd3324
7	1798742261774	root	search	listed	\N	\N	\N	{"found":10}	\N	\\x6ea9185db1370edb2297e8fced5b018c1c7168d50f101e3ecd702a7db42a53d5
8	1798742261852	root	search	listed	\N	\N	\N	{"found":11}	\N	\\xfc3d8d1a3d5cc6c93068acf79bf84b123e31d42e68e5fcd1022ca50584b1d7a1
9	1798742261928	root	search	listed	\N	\N	\N	{"found":12}	\N	\\xb103e18c50be8cecf3c3f08c804290f7119141c9e157a1305f49fcdffbc2f4ea
10	1798742262013	root	search	listed	\N	\N	\N	{"found":12}	\N	\\x7d3765847952667cacf6faf3615e8f7881c1f8d5a3818fc641e8f037e3c3dacf
11	1798742262091	root	search	listed	\N	\N	\N	{"found":13}	\N	\\x2862da4d64417513095399685aebccefe7c881e332cfda0c6c701c0f84c5b553
12	1798742262323	root	clear	cleared	4	adt	\N	{}	\N	\\x3c5fbddab752e8337b289bbfecd71cfe036f6251a3490868e2b3277ee9c61bb4
13	1798742262450	root	user-add	added	\N	\N	\N	{"name":"viewer","role":"viewer"}	\N	\\xc586e79a926f97c8d38849b9dc84d033ca89a2e5805bf6aa272dcca91b5c32a8
14	1798742262556	root	token-create	created	\N	\N	\N	{"name":"ops","scopes":["status:read"]}	\N	\\x36183745203d16974788c8972cd8011e4f9b53d41835e6b333b95344b7d2a0ee
15	1798742262643	root	search	listed	\N	\N	\N	{"found":13}	\N	\\x4209efc8e868ffe07e4d6cdae29441dde36c8b9f4dfb038895326d1960b4d903
16	1798742262717	root	view-content	shown	1	adt	\N	{}	\N	\\x1f27097b5ac31b55147406bf9cc54e71b6396d59136de483c7effe587e7f6135
17	1798742262792	root	view-content	shown	2	adt	\N	{}	\N	\\x7db0e00b84d6273c4d9367f13b75875c7d767cf0a59dd47e44417e6ab4d8f537
18	1798742262868	root	view-content	shown	3	adt	\N	{}	\N	\\xbf54d636f3988ea39886c02aec1f972de20039f65fe6d0f4f53793cd6580c822
19	1798742262943	root	view-content	shown	4	adt	\N	{}	\N	\\xca132bbfadc2e0e4f589e6ac177d83dd60b9fbf9a5682657b2d491c3a81a31e1
20	1798742263021	root	view-content	shown	5	adt	\N	{}	\N	\\xc460d951e1f40f00d8ddb34ce48374fc19da20ec446512d42da9246dc44ba87f
21	1798742263096	root	view-content	shown	6	adt	\N	{}	\N	\\xda187a5f89d2c615cc1e7025d16afffa98c5759fe4182ac60d2acef03aa7c963
22	1798742263174	root	view-content	shown	7	adt	\N	{}	\N	\\x3a43ea7625d92b0942c2373e045b6119dc04bea3a2a669f21a56361a2347adfa
23	1798742263249	root	view-content	shown	8	adt	\N	{}	\N	\\x0ee63bde31848dc4407bbf35fc72d7be22eff1d353cae50739c2cd9cd1b5dde5
24	1798742263326	root	view-content	shown	9	adt	\N	{}	\N	\\x13bb539afaa333cf903964709d79ded082952fb82ecdb7e38831f4f8ccca43cc
25	1798742263402	root	view-content	shown	10	adt	\N	{}	\N	\\x11e6a6674a6c8eb46854f62ee7afbfd65f8b8945c1f48fd26d957b2b65a5c051
26	1798742263476	root	view-content	shown	11	paused	\N	{}	\N	\\x6d30a50de36f7344844294ecb7403c0dc043db51618cdea3ff1a4c82ad2bf551
27	1798742263552	root	view-content	dropped	12	dropping	\N	{}	\N	\\x0e53c054b0f3ed15a2cd828e5fd9a3c41107ba4632986b11d6d113dabbc6cecd
28	1798742263633	root	view-content	shown	13	numbering	\N	{}	\N	\\x3136992f2025895650d5a0de91ed0a8741ac36008e879ff0294371a31dcec57f
29	1798742263713	root	search	listed	\N	\N	\N	{"where":["mrn#11fe1ffcd2b7b0a0"],"found":10}	\N	\\xb7e523dca9e2de293a48da249f7105704cbf5dc8332da757ddd524d32c4edf12
\.


--
-- Data for Name: audit_head; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.audit_head (id, last_id, link) FROM stdin;
1	29	\\x69c533c645cee147c1e6c09a562b24cafa9ea22f8f000479848b276638c2260f
2	14	\\xc11021a9632d71051b7d174606b21b508a62a38509c74c38b3e1fb5364994ab8
\.


--
-- Data for Name: batches; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.batches (id, channel, destination, state, event_id, day, closed_at, finished_at, outputs, first_message, last_message, attempts, digest, path, upload, handed_over) FROM stdin;
\.


--
-- Data for Name: catalog; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.catalog (channel, key, message_id) FROM stdin;
adt	\\xa6ea8f167d8fdb4d5591e8dd9b467da3	10
\.


--
-- Data for Name: contents; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.contents (id, sealed) FROM stdin;
1	\\x01eef8a03bf8bc0beb7f382d452203f9f9d152445187d7d10918e6b87961f9a1d979cc6b7f97289a3ae09fb4fb7ba24927e9d8576ff06e267cb6172be9ccca8eb3290c6a9b72641ccc567d05fb53c50785d498ff82553dedb8ddd9b8b89e78a205a6edf9831216573edbd6d7630fad2bf08c815d2306d29c3f34ce4f5593830e6d0069fdaf1545ceb2f100e35706bcbfe86d114bfad09e1c1ecd7324c241571965ce6f36d6bfd89a1f796588d1bb961b7fcf1da200e67e1d3f4f7562e0c9f59fe880c5005dc4c0a0d9c68f15b4e0883f57fee28a03403979ab43592fb72046c4f6dcbaa2b97bc106046894d746f20a7c033ec3e332dd055b6e10853482cba841ad5731ee9169c19f19fee40ffa74cc37000fd5cf78098c5a438720e7b8a093d84efef7970cd1283ed39c
2	\\x01eef8a03b636dd764ca4982d12ca5a8fc0580c876fdccceebcf7815698e89a354a40e498a3baa8551f0addb0c51ba32578fc73a414e4eeea5c9bee1c1c1ed5c16aaee7cea8a3b7ef88bd0fdfdb948d3065e99352b54492b6f8cef5e65d9e447dc4ff5d70fc84a7d53dc1f2c41249a23121094f1ebfc919b600a9a14c2defa9eb2b75388c015ae5c415589d6fc20230b8d3762b93f805f5914801ab75157f8951a619667160bdd927efe9d3a7cac0c08a1b9f75e95f7664e0f269231ab673ee935415dd2d7e996dcd1e81e70fa5302b419764cb26de4fe4ead2ca935dd294d676df466974bea73faa5cd917204295ec4cb629695e2ff00da8516dc8c09cfd7d7807e748bd6c66c390eed96a4d887aca11b58cfbb7085c3c5d8b7edf9af9c8dc3943e5a9d0c6c30696cf3
3	\\x01eef8a03b221e3a24390e359bd07cfe31e690a3642737d4a0921b370e6454fb19049d4bfa92f7245697262e55a95e340439fbae66fa112fba5c83bb3f266c2a968dc9aeb03b720187b0adfe9b9fa8e6aa746d59e8c04bc1771e872dd053009e325141d322d185276a6fda2181f77c5118da1a46836c3fbea42aeafd3f25afcda945eb69bfa646812c24b8556864e32a6ffd0d72572347bc3a9c43888dfec6cd8b48f22181462beef6ee6ed5c2ec2ed9aaa9e72c4f0bcd7cdf81e51b0252b8a5bea6be75b26f46ea6ef1749efba352353ab62ac0d7e7d863567359d40f6dff46445e63bfb1724fa61904804f35841e2b117615f49ae1c70822acb290e07a001783c606a1dea83a55f86f01c3073d1a77a94c79c14b41423df1d96bb7aa587e4adedf628f8802ff5c9ba057f3
4	\\x01eef8a03ba764546f8d83277e27312cc203076efb2489ba813551182f5f945ae69729323528d9e5166f523c957cb3ba114fcd1041d1ac8f7ba91274363e104d8437178a6f87a3b834580d7bb37cc30d778482ee98223c496e797582c4ce202603c1e94ff64fa836f422a742dc1e8dbd114c655a78ec4db7eff0cd87bdbb0046072469b8c67a01f61e4919b002d615820bb34ee949f2a4ad9b49e615af7c1de861044595031cbbda8809cbd07f18bdaf8073a8b4ed767cd4ea8c257e56ad01794de8c922afd10c764877410e1b8205cc9872d39ca4481935cef4164003cea9c377cb9b63ae1e66b1b5016a611e4ef33b73c1dae7d1d48b9806793284e81281369bf77aca07d4b8675dc0f5cae1e1c61b31b6b81a221fb97f476f845c993e52c63e5a7b0d2711e5f60c4bb5
5	\\x01eef8a03b5f29f3688fa8390fad55fb8f8a1d362ab54eca23f34bb1b56bda9e84c0a1dffeca1f9653bc6606b89e0cfcdbc3b0e85f4f6332ddf5fe90f124f1eca07096a6d609e852d8fdf7682c82c640537f61f972b0a64806a16f2f9f69ccac1c15981e0ad42d14bd3135c0383467c4d2d59f6b82bc2e94339b5205b4d8bc8b327d9bdfae7b36eaa61f96611c77863b16562b4586a5c84ad2ef4ddae5940c7180e1d53dd8f440bbd3087c2de7404ef21479ff8661bca89164017a89791514a8552ab65493e72d8f8db4e1f34948803078acb046a4ffc11bd03e67a8c5bfed18b4622ae46148d2f533e18aabbc26edb322a918fb2bbcad0950a2f849fb8f36369934dc559746cd3abc71d0efe84fd6456eb2b24bc5d2023d2b21b8d544bc0d2e968577423f721072846ddf830870b392
6	\\x01eef8a03bb9b6de955bafa3d37b050ed348df478ebc0ee9e0335ba943828e850a1c94fd51d820538843a8c04c0bb41a0d91f3056a3c50818ae481ff44dabe336c2cb9e9afc771832d13a87560426c5f5387040acb3297be9b9d57bcc9734d16881ebb0ead35a9ce48196d454a46f4e3b300eb01b9c4b655bf8c6ac46f349a319b6823922320738c86154443cd3235ace351e662e46e76ef0a099a554f25e41fafd7ddf70ea6316726226194dde3e7273b304344144fd33705a54705929b2b3e8e24515148fb16e4c5d11b3de36e05ee4f5f7f93f903d9d20a6f5d28f32bc22440d602a825d43b9df1689c1e4fc41634276745850ce510e0200db1970b5f02684b805ac3d7dff862fad0a16a4316e231e3afd2e5bf4214ae84b29edf74b0afe9aa18228e9e4aacee3e5fc244b4
7	\\x01eef8a03b1fab39d564819d77a3a539bf9af36ccf106a9f466ed829e0539134c2fcca26124e65323ef328dc35fff1a48cf08609b55896e929e81a280dbac93d966e2b0984aef9aa7e0f693284d8c33f1659ff3a90ea3074f20290a1cb67654efec647133bc139f5c53323c620bd76bd2a6f1c2f32a05db0cc7d007e92ca51109ccecc77b93b27dbddcaa4d49b0fb497b33e7da31b8b132d09cbc3480d9291da344a31bef3304ae38d84ddb4c25496a028f43afbec2619e5644f7cbdf37c638fc898bd20dbea5a54bc479c1c0101b875577f78602fb2105572cb8262c55af34054c6b2a3a202bbd689a4809cfe29f71c2527d1a29af3a69b3169c0dc5071b5f3184d6bc8231138a4a98e7b72edd5aaae90507a9fa125d8db0306c910190e21349934b2b5fa02
8	\\x01eef8a03b6102bfe2a676831ee31735e7126270aa0169e144a4b72fa427b5068009acfe5b7c2c9c12b53579f99e3a73f0d1ffbc01bbece54f54ad7cffd0b84209ae9021b6d9578b05f6a5acceb1f715e385d3c15885b3dc524a6ca929d732e2593b6f036cbb60f7045d80aa6cafde3e444333dd0a5ce262b91b2dadc00d2a8540ddb826fab77fd6f05ef2863cee651759bd7f6acdbe060bb31f99fbfdfe9ee15b4b9d6ab64da8afe338406bb5172f0078425c2e916234261f636c139f14495be122d78e16b096010fe2657a42c11aa267d93ef03e91e780cff14aecbf280e81278a989e1c0c48785289b46ea4a74200b3810045509606a863a82a95b3d36e027e672927ac24a0518c9ca432d34a1b4950af30d87ba5454c835f7a26f4e62f8bed8390d50e5b13c50a4494
9	\\x01eef8a03b8fbf14ed543df5bad8ef51d7cc344641ac6bc425b457f01b5c3721c1183b1d6d2150dd88cafc20aa5954a4040fbeac561dabe8b49471d436090731cc580180c87361d8a2d9b8eb7dbdbc1feb255e9a83d1b3fa3b1193c6d8e7235e55cbc7be13cfaca442d1cbde5e2e24dde30a2ca334ff8f790df3bd541977541f5ec8f3723c1dd79b866c23d8348d65b0945300edd5ead70a0e0b2bafcca5cc8d567e38495303bc1dcead8295dc3ea363b9c946e18dd77ff0d3406997482d2def32ef55248cecf3ac5fa027f1bf9cca8847390401c46161ca0615d2890b82db28928beb3ef6437851b05b85ee982b1bcef6f289ceb4022436e678b9e883d5003344421f4f50a4faae8365ce7bb44f102bf0672d3da8076a7f1c557cfaa6ff6f7068ed678881f96c8759fee3
10	\\x01eef8a03b84157f5a9080f741d67004a25d82c72c9a900c6cc00a91c03a78691e62e03a659c44a429c2dfe73020f8cd16a65a0f3564f13a1eebee287283c38e9680ddfc2d190e36f5940bc01890ba8b25d7d68440452a88c25b28054436b83bd55e708f55b9984fc371b91e9a783d92f9e46be0bbf3a1dc8039896a7637a158baadf30ce542ff64d3142deab3dffbcc72cff7167a4cac254a859e0ca796e4c87be99d6ed0795be54464d3db2dac796c7d7ab7482e32c62f487ab3c034e04148d9be1d9eda3ce445daa847c1ba3cc2d483f730a88da4da572c6491a7e55d45ab22efe51a319ca2759b396f596bf238150621b38924998b08a758c1b1378eb890d58b05586793770ad8b94e635a299446c847316b858b8d8d4b78089a1f4266e0a732aa2af04a583d
11	\\x01eef8a03b6277692a38bd7ea7a2b27a2c6e09887ccc2133a7fc2d4745378d432d895a7caaf105437671747ad8e286904735db9e9d04fbc664f4f7e3a3bd6ef59b084ed7ded5e1867c176551dad5c7c3f206b6d90a3a88ab3e40222ccd8d0fcce22bf55d16cdb870765a67c3fce0ecf10121b2b99c3bf00df9c19c4acc61af60083c7a4eec9ac4aa7c5859b7356ded3a8d096c36a5529d3b6bbb086b4303581cd0712257142c4b9b6ea2440c67bc5b4f9d9b1e4c950d18821e95d1651d40ba0f8dda4afc5f5cb4fee7734d462ec3ff806105c21e6e74b75eb15f754b956cd570a434bce99a5989a6f82980e597526b93bb6cb4a4e379f4d034350223020a315c4fa573a19e69e0d0b354f21008a900126d31b46d0e42b0994776a34b31344c00fbf535b1c0112351361ad9f76faf6927b13162305bb497e9cf4ca3cb7cd4c257f2b2a054b2489cce
13	\\x01eef8a03bb230d6ca0010361893f76c8e78a5020bd3c485e030855dfb55b56c175b3652476a1e9fd2de15848ed165f5534dfd85d3eedc52ee66f74c53206561b2295bd3ee5437143910f9d26e5edebd159d37aab13d338ede96525e58e1fe875d107043b24b4864e2566faaf3c18359a24c4778dc4f2135cc7273944853bcdb2fb3308ecfaeaf263f9f09fb87d78fcde60b7cd1e7389b8f51cc56e9a17448bd4ca76d589dfe70b3d1a4b78c65aa97c6cff89b705633b49e7a0c8e4fe17c1cf88bc40e3efcb3647be96373a30811654201a93c133a5870bb7fb5378e829efca099ae95a290ea60
\.


--
-- Data for Name: counts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.counts (writer, channel, destination, state, count) FROM stdin;
vm/1	adt		queued	1
vm/1	adt		received	-1
vm/1	adt	lab	pending	1
vm/2	adt	lab	delivered	1
vm/5	adt		failed	1
vm/2	adt		filtered	2
vm/2	adt		received	3
vm/2	adt		failed	2
vm/2	adt	lab	failed	1
vm/2	adt	lab	pending	-1
vm/5	adt		dry-run	1
vm/5	adt	down	pending	2
vm/5	adt	dry	dry-run	1
vm/5	adt		queued	3
vm/5	adt		received	-2
vm/5	adt	hop	pending	1
vm/2	adt		retrying	1
vm/2	adt	down	pending	-1
vm/2	adt	down	retrying	1
vm/2	adt		delivered	2
vm/2	adt		queued	-3
vm/2	adt	hop	delivered	1
vm/2	adt	hop	pending	-1
vm/2	paused		received	1
vm/2	dropping		received	0
vm/2	dropping		delivered	1
vm/2	dropping		queued	0
vm/2	dropping	lab	delivered	1
vm/2	dropping	lab	pending	0
vm/2	numbering		queued	1
vm/2	numbering		received	0
vm/2	numbering	first	pending	1
vm/2	numbering	second	blocked	1
	adt		cleared	1
	adt		failed	-1
\.


--
-- Data for Name: current_versions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.current_versions (channel, hash) FROM stdin;
adt	\\x43395090aba019b48f084d3a575ca3d606fa4f8b90799090437744e832939e5b
dropping	\\x44bb402103297aa82d1e5f90d6d9df30e240d392c53ed4e7c618c57989bb61df
numbering	\\x0c32204cd6c8683b184f6748c9c0b3c0b1e543c42e25dd3865069ff0bd561db9
paused	\\x7869253c008efaf2f27f51d1a06a5c82c18ef365699f193db3da015af83cfb55
\.


--
-- Data for Name: deliveries; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.deliveries (id, message_id, channel, destination, place, event_id, state, superseded, bytes, awaited_until, queued_at, next_attempt_at, finished_at, attempts, ambiguous, error, error_detail, compacted, waits_for, outside_queue, batch_id) FROM stdin;
1	1	adt	lab	0	evt_1_c326a49893f82f54127c4e805ef2f94d	delivered	0	159	\N	1798742261650	\N	1798742261671	1	0	\N	\N	0	\N	\N	\N
2	5	adt	lab	0	evt_5_03be6b7a5c1957935c49e35210ed2a21	failed	0	165	\N	1798742261704	\N	1798742261722	1	1	{"stage":"delivery","code":"rejected","reply":"AE"}	\N	0	\N	\N	\N
3	7	adt	dry	0	evt_7_46571cf8eddb7adb3627bc713cac8513	dry-run	0	157	\N	1798742261726	\N	1798742261726	0	0	\N	\N	0	\N	\N	\N
5	9	adt	down	0	evt_9_846675db8a0dbdf7d6b6c50557781a76	pending	0	160	\N	1798742261726	\N	\N	0	0	\N	\N	0	\N	\N	\N
4	8	adt	down	0	evt_8_f7207c6b1547fdb5bc373b1388a28a40	retrying	0	160	\N	1798742261726	1798745692041	\N	1	0	{"stage":"delivery","code":"connection-refused","hint":"nothing listens on 127.0.0.1:12011; start the receiver or fix `address`"}	\N	0	\N	\N	\N
6	10	adt	hop	0	evt_10_680371d50fb2e86413402967672a83e7	delivered	0	157	\N	1798742261743	\N	1798742261756	1	0	\N	\N	0	\N	\N	\N
7	12	dropping	lab	0	evt_12_bd292069de0564549c1b1b4edf3f610d	delivered	0	89	\N	1798742261889	\N	1798742261940	1	0	\N	\N	0	\N	\N	\N
8	13	numbering	first	0	evt_13_0ac3d2cddd23d26939ec15526e574449	pending	0	94	\N	1798742262054	\N	\N	0	0	\N	\N	0	\N	\N	\N
9	13	numbering	second	0	evt_13_ede86f6e6c83eaf4f503278721c00fe3	blocked	0	94	\N	1798742262054	\N	\N	0	0	\N	\N	0	{"after":["first"]}	in-order	\N
\.


--
-- Data for Name: duplicate_index; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.duplicate_index (fingerprint, message_id) FROM stdin;
\\xac02268f7b22137b	1
\\x5c7300045ff089ca	3
\\xc657a805a899afac	4
\\x91865a0f51216481	5
\\xa7302fc96abf8197	6
\\xd43864f4ec58169c	7
\\x4dbe1672c2febbbc	8
\\x9864e8579ea5c00d	9
\\x9a0186273dd640b8	10
\\x52212b2dcbd4bbf2	11
\\xd5b8d6dcf294e409	12
\\xf2b78ed03b27cf90	13
\.


--
-- Data for Name: duplicate_keys; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.duplicate_keys (channel, message_id, key, content, seen_at) FROM stdin;
adt	1	\\xac02268f7b22137b76d4c604e42bbeda	-4071871733357533342	1798742261601
adt	3	\\x5c7300045ff089caa9728c57123f1e3e	7416695175766848880	1798742261646
adt	4	\\xc657a805a899afac7b5ba895bc3a6755	-4923066075410125792	1798742261653
adt	5	\\x91865a0f512164817e3ec726cb850680	44579324073562761	1798742261673
adt	6	\\xa7302fc96abf819730b9baf9031ff121	-5023904041202683699	1798742261683
adt	7	\\xd43864f4ec58169c57e413c22d7fc763	2094450676388378384	1798742261694
adt	8	\\x4dbe1672c2febbbcbf16c81fc2152337	2487048443505846225	1798742261705
adt	9	\\x9864e8579ea5c00d185b7a642d97f9cb	-128690493181757617	1798742261711
adt	10	\\x9a0186273dd640b8fd36b3e5664904e8	6799580810812118806	1798742261718
paused	11	\\x52212b2dcbd4bbf2082f6e994983e059	2087584582076421510	1798742261756
dropping	12	\\xd5b8d6dcf294e409931e5f6b7814456c	-4795662121029874169	1798742261883
numbering	13	\\xf2b78ed03b27cf90140426b7fadd4e65	3767499542092024175	1798742262046
\.


--
-- Data for Name: environment; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.environment (name) FROM stdin;
\.


--
-- Data for Name: facts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.facts (name, value) FROM stdin;
keys indexed through	0
terms indexed through	0
format	4
changes	2
indexed/adt	-1872283843580874176
indexed/adt/index.controlId=MSH-10	1
indexed/adt/index.mrn=PID-3.1	1
indexed/adt/index.type=MSH-9	1
indexed/adt/catalog.key=PID-3.1	1
indexed/paused	-133569642957318348
indexed/paused/index.controlId=MSH-10	11
indexed/paused/index.type=MSH-9	11
indexed/dropping	-133569642957318348
indexed/dropping/index.controlId=MSH-10	12
indexed/dropping/index.type=MSH-9	12
indexed/numbering	-133569642957318348
indexed/numbering/index.controlId=MSH-10	13
indexed/numbering/index.type=MSH-9	13
\.


--
-- Data for Name: identities; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.identities (key, channel, kind, "position", content, seen_at) FROM stdin;
\.


--
-- Data for Name: jobs; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.jobs (id, kind, name, started_at, finished_at, work, sealed) FROM stdin;
\.


--
-- Data for Name: known_versions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.known_versions (channel, hash) FROM stdin;
adt	\\x43395090aba019b48f084d3a575ca3d606fa4f8b90799090437744e832939e5b
dropping	\\x44bb402103297aa82d1e5f90d6d9df30e240d392c53ed4e7c618c57989bb61df
numbering	\\x0c32204cd6c8683b184f6748c9c0b3c0b1e543c42e25dd3865069ff0bd561db9
paused	\\x7869253c008efaf2f27f51d1a06a5c82c18ef365699f193db3da015af83cfb55
\.


--
-- Data for Name: last_heard; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.last_heard (channel, heard_at) FROM stdin;
\.


--
-- Data for Name: leases; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.leases (name, token, session) FROM stdin;
queue/adt/down	-8373561906803342567	-4041576166236711833
queue/adt/dry	-5496349123739759084	-4041576166236711833
queue/adt/hop	-2805590333550171568	-4041576166236711833
queue/adt/lab	-98497601580379855	-4041576166236711833
queue/dropping/lab	-525965762505035163	-4041576166236711833
queue/numbering/first	-3252742477223810112	-4041576166236711833
queue/numbering/second	5241268558257569606	-4041576166236711833
queue/paused/lab	-7169735294944272902	-4041576166236711833
transform/adt	4658948690289609870	-4041576166236711833
transform/dropping	-8607952030443861816	-4041576166236711833
transform/numbering	-2956091544470448209	-4041576166236711833
transform/paused	4010449146142844354	-4041576166236711833
\.


--
-- Data for Name: messages; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.messages (id, channel, state, received_at, changed_at, version, bytes, digest, terms, duplicate_of, skipped_duplicate, fence, awaited_until, deaths, error, error_detail, skipped, content_dropped_at, compacted, correction_of, corrected_by, revisions) FROM stdin;
2	adt	filtered	1798742261637	1798742261637	0	159	\\x01eef8a03be63177ab3a1044274a1d421a0057288712055bbeb169abcecee3b0a84d635fc910849cca50d2e6995a261f5fb4a20780e5e446452082deb73b49a91c326ca07e	\\xdc9360de707ee8fef39c8d235246a4f2489536b8819a68047ad77972b43b1487	1	1	\N	\N	0	\N	\N	\N	\N	0	\N	\N	\N
5	adt	failed	1798742261673	1798742261722	2	165	\\x01eef8a03bd9570b13fec235a4d89f766762f15f0c2032be10ab49cad2316126712e51a5fe3b0feabdbd66584f0dcfd8f2ca227454a0965a39fa862590d989a4db1ca8cfec	\\x902ac6134b6878b9dc9360de707ee8fef39c8d235246a4f27ad77972b43b1487	\N	0	\\x91865a0f512164817e3ec726cb850680	\N	0	\N	\N	[{"destination":"dry","reason":"not-routed"},{"destination":"down","reason":"not-routed"},{"destination":"hop","reason":"not-routed"}]	\N	0	\N	\N	45f6152bc53b
3	adt	failed	1798742261646	1798742261659	1	162	\\x01eef8a03b443b33d36dffdfc3e5d193affd85eb962bd6049c789324719093b1da913616d510d802f92d165295e71f24ab3b4acf14058a5bf833c61e925528c5e5159c8d38	\\xb685e6b32fccd73cdc9360de707ee8fef39c8d235246a4f27ad77972b43b1487	\N	0	\\x5c7300045ff089caa9728c57123f1e3e	\N	0	{"stage":"transform","name":"TypeError","code":"thrown","location":"route.js:3:77","hint":"no ward for …"}	\\x01eef8a03b82e7786a703626649016f63459f176bcd493105038642922dc6a24381c57f19a677ca5a35247602ad48386051eb5872a2be585c4e2e2c76d0c42056062d46e7ce1322897f1ab253f5dd6ff07df82cd14aae4008d792e78b4c1fd	\N	\N	0	\N	\N	45f6152bc53b
1	adt	delivered	1798742261601	1798742261671	2	159	\\x01eef8a03b000ec8e69683c2b4a91e6254e6d4c3eb74e4a2bcec8a36afc1cbb0447cb1610c7347e8204038050b0c6b3b07d6884f66d0b9c070bd1b2f3a3b6f08c97bb3432e	\\xdc9360de707ee8fef39c8d235246a4f2489536b8819a68047ad77972b43b1487	\N	0	\\xac02268f7b22137b76d4c604e42bbeda	\N	0	\N	\N	[{"destination":"dry","reason":"not-routed"},{"destination":"down","reason":"not-routed"},{"destination":"hop","reason":"not-routed"}]	\N	0	\N	\N	45f6152bc53b
10	adt	delivered	1798742261718	1798742261756	2	157	\\x01eef8a03baa38190f3098597bc2774f88c965571f5b72fadc999a91fc338ced1d6e38c5ff603562fa1b52d9fe3212441612dbce09d7def7014e5131de646f84bb7d83643a	\\xdc9360de707ee8fedfb200a3f833a4e7f39c8d235246a4f27ad77972b43b1487	\N	0	\\x9a0186273dd640b8fd36b3e5664904e8	\N	0	\N	\N	[{"destination":"lab","reason":"not-routed"},{"destination":"dry","reason":"not-routed"},{"destination":"down","reason":"not-routed"}]	\N	0	\N	\N	45f6152bc53b
6	adt	filtered	1798742261683	1798742261704	1	162	\\x01eef8a03b8d9a6ce3ecc71ab49860bdf8270bb710b3c13b3b970d8f0c863a1606de0672336d2fa40a436bd55833b59321e52baff11e84f3bfa4b234f2078f69f7934ce57f	\\x835226bb8f5b56bfdc9360de707ee8fef39c8d235246a4f27ad77972b43b1487	\N	0	\\xa7302fc96abf819730b9baf9031ff121	\N	0	\N	\N	\N	\N	0	\N	\N	45f6152bc53b
7	adt	dry-run	1798742261694	1798742261726	1	157	\\x01eef8a03bdfd22abf941fa0f53da615a13e9ac610f4b3e65d9c877fdbaf03cbb6cad9da71322d552e4f1631cdfb2a834780e82431f8fdf5fb582fa656d093c45fcc8406ef	\\xbb43b735afb641fbdc9360de707ee8fef39c8d235246a4f27ad77972b43b1487	\N	0	\\xd43864f4ec58169c57e413c22d7fc763	\N	0	\N	\N	[{"destination":"lab","reason":"not-routed"},{"destination":"down","reason":"not-routed"},{"destination":"hop","reason":"not-routed"}]	\N	0	\N	\N	45f6152bc53b
9	adt	queued	1798742261711	1798742261726	1	160	\\x01eef8a03b6db9f17449f3a40c414ab022c9912b5cead17714f442dd25cac286bb613c2f9a0379ed45f32833c44cd8c94bb03cf7cb68120324b4f5b62a2c183b91f40d964c	\\xdc9360de707ee8fef39c8d235246a4f26bbe378138ce4e567ad77972b43b1487	\N	0	\\x9864e8579ea5c00d185b7a642d97f9cb	\N	0	\N	\N	[{"destination":"lab","reason":"not-routed"},{"destination":"dry","reason":"not-routed"},{"destination":"hop","reason":"not-routed"}]	\N	0	\N	\N	45f6152bc53b
8	adt	retrying	1798742261705	1798742261746	2	160	\\x01eef8a03b2e494e767c8df7c27534b891ec5122654a0a003dd5535c48c5c9638fb1dc9a9ae2c99f3f58b1ac2946fbbab3ece40550ef27fd92d0b4980c8df9b077729677c0	\\xdc9360de707ee8fef39c8d235246a4f239295007a3497a937ad77972b43b1487	\N	0	\\x4dbe1672c2febbbcbf16c81fc2152337	\N	0	\N	\N	[{"destination":"lab","reason":"not-routed"},{"destination":"dry","reason":"not-routed"},{"destination":"hop","reason":"not-routed"}]	\N	0	\N	\N	45f6152bc53b
11	paused	received	1798742261756	1798742261756	0	157	\\x01eef8a03bdade9ed3703c60ce4655635311e01514d827f5931298ba90663ad273dc6886fc26b56b236b7b0dea06d580624fccde2993ef596d99f00457792417dabcf43310	\\xdc9360de707ee8fedfb200a3f833a4e77ad77972b43b1487	\N	0	\N	\N	0	\N	\N	\N	\N	0	\N	\N	\N
12	dropping	delivered	1798742261883	1798742261940	2	89	\\x01eef8a03b8e42175e66607678b26a93c3f9fb2eb1b5651a4c00a8cdc53491b91c80b76393bd643e8c72667966e2a8adfa6d7394d8d6b1501e3c3ba14f89c7a89b8a4bb7b5	\\xb50c8608a57e276a393dd6d69f6388377ad77972b43b1487	\N	0	\N	\N	0	\N	\N	\N	1798742261940	0	\N	\N	67ae3f8401c8
13	numbering	queued	1798742262046	1798742262054	1	92	\\x01eef8a03b2df7a7d67006fe5275c6fc405115789dc879803a84d0b32570d12388f667ee452bb559ed7bf2088e7205c9216ad6555fc53d40bd26724693899e99ae17f2e090	\\xb50c8608a57e276a0d8389531cfb2dc67ad77972b43b1487	\N	0	\N	\N	0	\N	\N	\N	\N	0	\N	\N	b4a57b5ecfe9
4	adt	cleared	1798742261653	1798742262323	2	162	\\x01eef8a03b508384ef0511b1e45b0c091b6712f80c0fd50dff9197d74b935140006e8c01053499d951e7a8f346b27b51fc6b0edffdbaef41797091c29c58603b5d05a053f6	\\xdc9360de707ee8fef39c8d235246a4f22cf65d788dd962487ad77972b43b1487	\N	0	\\xc657a805a899afac7b5ba895bc3a6755	\N	0	{"stage":"transform","name":"TypeError","code":"thrown","location":"route.js:3:77","hint":"no ward for …"}	\\x01eef8a03b034ccbabad904020ce2046b3357a63d13317cc50c11cba32c472d716421e127aad2eb295939185baabfa3ac1c5955108670132dcab818023baa89f86e582d9bec22ee8d4d44b037b76a6e902596502308be87d819cbd3ddd0972	\N	\N	0	\N	\N	45f6152bc53b
\.


--
-- Data for Name: node_versions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.node_versions (node, channel, hash) FROM stdin;
vm	adt	\\x43395090aba019b48f084d3a575ca3d606fa4f8b90799090437744e832939e5b
vm	dropping	\\x44bb402103297aa82d1e5f90d6d9df30e240d392c53ed4e7c618c57989bb61df
vm	numbering	\\x0c32204cd6c8683b184f6748c9c0b3c0b1e543c42e25dd3865069ff0bd561db9
vm	paused	\\x7869253c008efaf2f27f51d1a06a5c82c18ef365699f193db3da015af83cfb55
\.


--
-- Data for Name: nodes; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.nodes (session, name, expires_at, offers, report) FROM stdin;
\.


--
-- Data for Name: notices; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.notices (number, recipient, notice) FROM stdin;
\.


--
-- Data for Name: outputs; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.outputs (id, sealed) FROM stdin;
1	\\x01eef8a03beb9b8d944fdb9e108826b9ffd38b6a31ff720da61b73917a7dfb594b0b1b2db26b8f757354ff914fa4ce3dd31b66106100d33bd4997871e8f4e4306b102a9c5bce60dc78d0cb6cfa728a42848c951623838cee52c20173abf02e0d87fba407148f81e65acf8c3b7c763d76f7b40d92dc10ac0ceca49e80942c0bdd81a65b78a3224494a9889d1cafaee6d82969eb9ffa846d4b07413e6e06fa6274dc5f68fed16d82019cf740b41b2ef8bc893e8648072a645bf40a0d57964484c9fcfb3a7efdb722081b3f4949fc0cc7d6570442210170cf385e21fc44e703bb7d5cf2ec7f94f1168ceeef50a676bea82311745ab36b3d7cf023a6bbf259b284b646a2006d948bb83cb59c697267db12601e
2	\\x01eef8a03b6c0e8b16d4518af57ae1be3b93cb7251768fabee12b154f6bf1e61771a686eaf5f6f88cece09d080c490daaefe63e34267d3b1be6e2d3a277309cbd4606493d67c2de7db50d919a459c61d1816c4d1b72652ac0a4ed78787d6c71c6a2239a3066aeb0bf3039dc05f2ca1bafe003b52a6f3fd872a7de93e19a0a9e706669ce4c28bc6e0aaa8fa7c1115b01036ca53c3ee3ef15b548ed58d68746f8bfb339a96a167e321b12b25bb1158b80e773cb26ded9a1d5d84836007a3e6f85d4260295060398fd41dab2e9eddba59f10516ca4cec1d395e31e303a2076ed369489de3ec014b8f97e791d7e9bed92facebd47bcbd76cdcb4e856960595f93db5354352162035ab02af694a6c37928930056f40dda920ff6ad3930b696b
3	\\x01eef8a03b06be81727334764b8a358cefd62c170b600253f53e1cf185ed0f79d87c441f46c4a0df10db982ae2ef5c936f84f87313c4636f8c0c2a379a0aba1d108c39c214462ed0316bc87990bae67748918602a7a3082249383180c45e4529a128061a0fc7118b7ec60b1bb9de333b0a2f4e768c2a926a1ef2fcf0b2045691fea8496d22f68226af2d42b439b866e8fcf8e2ceb237af6631f840db2d08dc397966433e51c8ffc6cdeab1ac20ceba049c4ce29d00b789b552aa93384d5105e285452cfa9da167eb717c21145d7b05668d569e596b99b275c6bf208cf089c09a78b8f203b8b9ebaf30e180a652d414d1272b76b8e6c70726a470d8913923063f4e996082596dc56c062348fedd
4	\\x01eef8a03b1ee31870371ebc0f7223cae8cb7601f508e20c04639c65b426cde65d0c3e48ec67b4774ba3442d8a78b8c86dcd5d151e7eb3a9ac0f2cc7883771c91540b9fc8cae46e9b3f7f02b23dfc9afe113ba21d076de8a551ad1b6db86e5359fe576a50a9b183a9bf7f49040e37aa85401adef71f7b41500a2e168f3b658fe28fc3fa92ea6585e3940c34f025565d57f0b83562bbf4c66b0c8a5932e84dd3b19817c6e7c6bbca6f45d48d5636798f1ebdfb2eb50caf0f224fa4be4d3c504ac71cd2d22f14ee503266dfc867829f75fa17be588f996f6d7b68e9be705fb18eab9d78d7e03984a501094624b1289d4807f1dc91f33653eb461089b77bf74234078a7881abdcbd305316355bb728d27b5d5cf5c
5	\\x01eef8a03bf4689f6d666e47cba2c3efab06ef46c7c9913d036bcfc604cc4876487e35315a24b422985809ef221038514caa60998db6c38d4db56178fc71c2663a80cf4e4957cab59136c8b54eb3109471fb65da6ac9aac58f175b2a8a25f60fdec65bff04df48b02bb2d1338dd423a3536fec7416f19b1c486165465e6d6148feec8cbe61dc92676e385c4dc33135ecb81d492157668e4664c333b10ce6cf14e2598f5295a93a381c17debc942476049d7a6c903dd9ebb54631621c5c3a1fdca4ead52196ce2be489b8dc810b92d84cc840207d594e5645e88226aa43c74a02209c9a61cca90b1c5a4aa88ef5b594b2fc6eba3654d34b91c9a271e5427d84222d09d68f8f3215a16953317fca16ebfbe145b3
6	\\x01eef8a03b89115a98d967b88b691da5e85b1ec70185b7795412b8545c6c08f2649a740a70ebb2e4a9fa4a1a4c8f2b0230d343d183dc5b7cac3e3946e0167f296f74d68fa7321df7877cf680dad2d4111c5854707f061230a43b1e0f9e87617428c0f4444cd1db87756b1b4730ff22586d135006aaf5e5f434cdddbd1b7ad9e4f3dff14b03b69b8115814d8158ffd467bd14c27c44a7cc77e5d2194fc396070e656263c5e96bf767adc2c0573d3de96e04c3b01714aa25c25e547c79e6b5cf2e5e1104ed0f67777e5d9b9a977a1a03f378d6629afafcc908f9fc21bd320459b60b67144c65d38d615cb5b65d90cc5ca678a2dc76a8172a1acc7bb9718ed3cb5c62dd2382809c7b6465ff60be71
8	\\x01eef8a03b11d53837c00571b611016d5ccfa30c3b99eeedfb70990e0897888b600738508e9378300c85bc55e92bde18963b89a0d82db55c601daacb610a3782ac49c9e8f8722e9faec201d9b3e9c7455e48bdf842a8891c4334147a9d2783cb120db1ae3f02602fe7a0be8c9eb37b7feefef28d0514dd464327c7886c4d9848daf2b5778ffa471c07e14f5d6dfb1738c46c885b0125c42e13cd2b6a2e0384ecd5f2cfedd8beeb70b200974c400de72a70d6161234c792e5f0a2
9	\\x01eef8a03bf0253d5436679dac101f04546e753db8523cf7c43626fa6e2233c31f838053c63eb64ed05aea3bb1e25ff7be1625e0ecfe78181a5d5954043be0a15abf4e643eba0ce11fefa57ffd53ccf2272021ad74ebdd55b767bd9bd580be49161d0486251270f5685fa3c95a1364ddfed3be3c718bbb91861d490ed042d62bc007049d578dc23a4bc15ed170ebe5a2ba544bf385301c7d20a687a0c6c4321cb5bf8a8669a19638aa4b336722bb4e4b0d001fb70c712823d822
\.


--
-- Data for Name: paused_channels; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.paused_channels (channel) FROM stdin;
paused
\.


--
-- Data for Name: queues; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.queues (channel, destination, state, reason, version, failures_in_a_row, token, claimed, batch_plan, batch_asked) FROM stdin;
adt	down	active	\N	0	0	1768589927482040384	\\x	\N	\N
adt	dry	active	\N	0	0	-453634922803028077	\\x	\N	\N
dropping	lab	active	\N	0	0	6462245249642934749	\\x	\N	\N
paused	lab	active	\N	0	0	-2088104439771512558	\\x	\N	\N
adt	hop	active	\N	0	0	9200092821010312330	\\x	\N	\N
adt	lab	active	\N	0	1	949710039829914709	\\x	\N	\N
numbering	first	paused	\N	2	0	-5773576459114371751	\\x	\N	\N
numbering	second	active	\N	0	0	4130377644259457027	\\x	\N	\N
\.


--
-- Data for Name: records; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.records (id, sealed) FROM stdin;
13	\\x01eef8a03b58a5657a4619a8b117161b9bd0bc0270bdcfbe16a46d54669cb844e5d0bd18cce2bf96aef3895bfc0a0bbdc989862c7c1a1a5f189ba6bfe2b94efb936e2ebf31d29863d38b2334ca8c18c05d3a3ffad85208aabc16d3ccea0c8ea01b9552e72ccc4a26f6834627c7cc94ff0a67de4b8601c2235784852e04d9be02034ca35863edfd8ef4c6de26631f7e0426612f315203b151e950daf7caa55fb5ebac010bf81a546d07011c0776a587a568fbcaf1d0626dab74824a49316a3056f89884eb42edbc473d828d2a649e77edc65a16b2d21f1c9ffe0df7a17045108fd6e1ce6a2ac465b0cb924fa81aebacb2146bae0c8d34f63446f311579563e53af9ed9a7ffdfb67c20e5c05726d2972235d2e76a6b07a3d7a387f1875cb62d4d04db6a7c1644ce3bc1919670237a7420f405b3a608ba6ad9165618db3f1cb77e6b7cac95efb274d596fae3dfd6bd119300e0ef72b05afefc06eaae7edb128cc9dd3339511ceece670b151d76535aa0aa284816c8ee34711fac49c38518d2f26681ea179135357f22c1fefd38969551564b4e00c8b6ebb533e551dd2e04efddd90c6fcdc0c25375f50bbcda9e3e7ea58499d1f6dab6001d0adea4ff233416791fc4dbec63d042be41e59
\.


--
-- Data for Name: replies; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.replies (id, sealed) FROM stdin;
1	\\x01eef8a03baaf6ba404b11ca89b7e477b624aa10ec236c438afd30eb6e909c51a2f63a11dd4a140a521b521083101802d4d96fbf940c36f9bf7ada0c4b6860ed05db2cc609f1c26c7893e6516f35e2ffbccdf1d25b6e73a308859c9bfc2da012eaefafa5cef317d10b1ec5a94d7076f24e4708bed9ee0f59e4971273ff5b7e88a2
2	\\x01eef8a03b250b52a55ff8bf93487e51f847a1ab8db68508dc1e457934292a5c412aac18a13ca71513b1f084fecbbbf94c54b68d67bc2c76634fe59f0e6e98e26dd50c0b60590a31f01ea074f6a968e451f08a3a70737d58031ea0c4eea12d50191fed5ecaae0f63bf47b0acd6891e07803491c7b7b1fd3553584859279f18c006c9b7820381116868084f75f43a0cad97e5dec03c40
\.


--
-- Data for Name: revisions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.revisions (channel, revision, first_run_at, loaded_at, parts) FROM stdin;
adt	45f6152bc53b	1798742261542	1798742261542	{"channels/adt.yaml":"2e403067c1e6","route.js":"a1ceb5a0a496","vars":"1c8c3ab4922a"}
numbering	b4a57b5ecfe9	1798742261543	1798742261543	{"channels/numbering.yaml":"28f83fb2a663","number.js":"b73f1edab498","tables/wards.csv":"26648221c0af","vars":"1c8c3ab4922a"}
dropping	67ae3f8401c8	1798742261544	1798742261544	{"channels/dropping.yaml":"6b0d6275632f","vars":"1c8c3ab4922a"}
paused	7f221e592773	1798742261545	1798742261545	{"channels/paused.yaml":"5569912f2dbe","vars":"1c8c3ab4922a"}
\.


--
-- Data for Name: search_terms; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.search_terms (bucket, term, message_id) FROM stdin;
0	-2552590055302567682	1
0	-892683443282467598	1
0	5230146708336961540	1
0	8851677126177002631	1
0	-2552590055302567682	2
0	-892683443282467598	2
0	5230146708336961540	2
0	8851677126177002631	2
0	-5294572129628661956	3
0	-2552590055302567682	3
0	-892683443282467598	3
0	8851677126177002631	3
0	-2552590055302567682	4
0	-892683443282467598	4
0	3239879754296943176	4
0	8851677126177002631	4
0	-8058410797054265159	5
0	-2552590055302567682	5
0	-892683443282467598	5
0	8851677126177002631	5
0	-8984075719644850497	6
0	-2552590055302567682	6
0	-892683443282467598	6
0	8851677126177002631	6
0	-4952913723968306693	7
0	-2552590055302567682	7
0	-892683443282467598	7
0	8851677126177002631	7
0	-2552590055302567682	8
0	-892683443282467598	8
0	4118911327941524115	8
0	8851677126177002631	8
0	-2552590055302567682	9
0	-892683443282467598	9
0	7763703835776667222	9
0	8851677126177002631	9
0	-2552590055302567682	10
0	-2327797353153321753	10
0	-892683443282467598	10
0	8851677126177002631	10
0	-2552590055302567682	11
0	-2327797353153321753	11
0	8851677126177002631	11
0	-5400794481429698710	12
0	4124689051026688055	12
0	8851677126177002631	12
0	-5400794481429698710	13
0	973772934503673286	13
0	8851677126177002631	13
\.


--
-- Data for Name: secrets; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.secrets (id, sealed) FROM stdin;
1	\\x01eef8a03b35438985d3cff74888335913822fef7b1f38d06a5703a720be5b4a0b2b36233123483a23839bd6cfca95728226a315096d738a6742a1a363b24b748487e031d9ad511c738c60ddb1
2	\\x01eef8a03b8d820d2a581b74c7182ac619654f799eadb5f0ba94eab72159f4ddb2077596f42603cfb48529e8e8a54a0fcf187eeca9801e937fb2074c94a0b305a20dbddf3d865464c8da998050847a23575ee249b111be6251d85c54236666be8a49b5c0409918d3d947e849f52afe9b79c76d535d6ab60ea3437a9b87fad824b0cc487513d286aff8035382fff8a6cd0c1f182643a67efb0416e4e279f059af1ec199207f9c25d1f1216f094caa4f1e2a89c5644598bc977f923d6d158a03628738b344861fc9ffa0ff327a19d86b9bf7c5fb8a74d8dbc7873acf171c845129344b6423f601c006646fbb36dca73cd95839b429fbe43d607e72eeefa71cedd98487d42277462f10c5c1534b4b510e054598e0a5e04142e1a2e8b2f138d1066284cacc143b5165899bb814b62d768129ec529be8775620a349a7595d4ac53e9b449f9b8183633ce6d0df4778b4b4b5da5915c140c855b977229a6c766d25ffd25cb7a9a366c1b910f5f0f7c9eaa01448e8db511614d19266a3a1d3aaa8c98c8412e7cde7c5a7b0a8453f8c021f2b2809b0372d594f980540c42302f6b64382928397acd740c77770017ae7da35facf16cbcd1ac858d71ae68a7c24fd2e210dc999805d4606e3f6
\.


--
-- Data for Name: state; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.state (id, channel, key, written_at, expires_at, message_id, sealed) FROM stdin;
1	numbering	\\x2c12a0bb44a75482eb3e0306d2b9a46c	1798742262054	\N	13	\\x01eef8a03b965411b0e58907a26835242b95d3804e37d438d5bb589d0d7f437a44c6ab7381e3cf8e3ca7fd1d4116d4ebc9c0a7b54db9270300ae8480799c9b4599c50ba722d776867abeaf2bba9ce418ed27ce
\.


--
-- Data for Name: state_turns; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.state_turns (channel, token, since, expires_at) FROM stdin;
\.


--
-- Data for Name: storage_keys; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.storage_keys (id, active) FROM stdin;
\\xeef8a03b	1
\.


--
-- Data for Name: wrong_passwords; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.wrong_passwords (name_hash, address, at) FROM stdin;
\.


--
-- Name: delivery_ids; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.delivery_ids', 9, true);


--
-- Name: job_ids; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.job_ids', 1, false);


--
-- Name: message_ids; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.message_ids', 13, true);


--
-- Name: state_ids; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.state_ids', 1, true);


--
-- Name: alerts alerts_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.alerts
    ADD CONSTRAINT alerts_pkey PRIMARY KEY (id);


--
-- Name: attempts attempts_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.attempts
    ADD CONSTRAINT attempts_pkey PRIMARY KEY (delivery_id, number);


--
-- Name: audit_head audit_head_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.audit_head
    ADD CONSTRAINT audit_head_pkey PRIMARY KEY (id);


--
-- Name: audit audit_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY (id);


--
-- Name: batches batches_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.batches
    ADD CONSTRAINT batches_pkey PRIMARY KEY (id);


--
-- Name: catalog catalog_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.catalog
    ADD CONSTRAINT catalog_pkey PRIMARY KEY (channel, key);


--
-- Name: contents contents_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.contents
    ADD CONSTRAINT contents_pkey PRIMARY KEY (id);


--
-- Name: counts counts_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.counts
    ADD CONSTRAINT counts_pkey PRIMARY KEY (writer, channel, destination, state);


--
-- Name: current_versions current_versions_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.current_versions
    ADD CONSTRAINT current_versions_pkey PRIMARY KEY (channel);


--
-- Name: deliveries deliveries_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.deliveries
    ADD CONSTRAINT deliveries_pkey PRIMARY KEY (id);


--
-- Name: duplicate_index duplicate_index_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.duplicate_index
    ADD CONSTRAINT duplicate_index_pkey PRIMARY KEY (fingerprint);


--
-- Name: duplicate_keys duplicate_keys_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.duplicate_keys
    ADD CONSTRAINT duplicate_keys_pkey PRIMARY KEY (channel, message_id, key);


--
-- Name: environment environment_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.environment
    ADD CONSTRAINT environment_pkey PRIMARY KEY (name);


--
-- Name: facts facts_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.facts
    ADD CONSTRAINT facts_pkey PRIMARY KEY (name);


--
-- Name: identities identities_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.identities
    ADD CONSTRAINT identities_pkey PRIMARY KEY (key);


--
-- Name: jobs jobs_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (id);


--
-- Name: known_versions known_versions_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.known_versions
    ADD CONSTRAINT known_versions_pkey PRIMARY KEY (channel, hash);


--
-- Name: last_heard last_heard_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.last_heard
    ADD CONSTRAINT last_heard_pkey PRIMARY KEY (channel);


--
-- Name: leases leases_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.leases
    ADD CONSTRAINT leases_pkey PRIMARY KEY (name);


--
-- Name: messages messages_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.messages
    ADD CONSTRAINT messages_pkey PRIMARY KEY (id);


--
-- Name: node_versions node_versions_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.node_versions
    ADD CONSTRAINT node_versions_pkey PRIMARY KEY (node, channel);


--
-- Name: nodes nodes_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.nodes
    ADD CONSTRAINT nodes_pkey PRIMARY KEY (session);


--
-- Name: notices notices_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.notices
    ADD CONSTRAINT notices_pkey PRIMARY KEY (number);


--
-- Name: outputs outputs_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.outputs
    ADD CONSTRAINT outputs_pkey PRIMARY KEY (id);


--
-- Name: paused_channels paused_channels_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.paused_channels
    ADD CONSTRAINT paused_channels_pkey PRIMARY KEY (channel);


--
-- Name: queues queues_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.queues
    ADD CONSTRAINT queues_pkey PRIMARY KEY (channel, destination);


--
-- Name: records records_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.records
    ADD CONSTRAINT records_pkey PRIMARY KEY (id);


--
-- Name: replies replies_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.replies
    ADD CONSTRAINT replies_pkey PRIMARY KEY (id);


--
-- Name: revisions revisions_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.revisions
    ADD CONSTRAINT revisions_pkey PRIMARY KEY (channel, revision);


--
-- Name: search_terms search_terms_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.search_terms
    ADD CONSTRAINT search_terms_pkey PRIMARY KEY (bucket, term, message_id);


--
-- Name: secrets secrets_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.secrets
    ADD CONSTRAINT secrets_pkey PRIMARY KEY (id);


--
-- Name: state state_key_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.state
    ADD CONSTRAINT state_key_key UNIQUE (key);


--
-- Name: state state_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.state
    ADD CONSTRAINT state_pkey PRIMARY KEY (id);


--
-- Name: state_turns state_turns_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.state_turns
    ADD CONSTRAINT state_turns_pkey PRIMARY KEY (channel, token);


--
-- Name: storage_keys storage_keys_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.storage_keys
    ADD CONSTRAINT storage_keys_pkey PRIMARY KEY (id);


--
-- Name: audit_by_action; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX audit_by_action ON public.audit USING btree (action, id);


--
-- Name: audit_by_message; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX audit_by_message ON public.audit USING btree (message_id, id) WHERE (message_id IS NOT NULL);


--
-- Name: batches_unfinished; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX batches_unfinished ON public.batches USING btree (channel, destination, id) WHERE (finished_at IS NULL);


--
-- Name: catalog_by_message; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX catalog_by_message ON public.catalog USING btree (message_id);


--
-- Name: deliveries_awaited; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX deliveries_awaited ON public.deliveries USING btree (awaited_until) WHERE ((finished_at IS NULL) AND (awaited_until IS NOT NULL));


--
-- Name: deliveries_by_batch; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX deliveries_by_batch ON public.deliveries USING btree (batch_id, id) WHERE (batch_id IS NOT NULL);


--
-- Name: deliveries_by_message; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX deliveries_by_message ON public.deliveries USING btree (message_id);


--
-- Name: deliveries_failed; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX deliveries_failed ON public.deliveries USING btree (channel, destination, id) WHERE (state = 'failed'::text);


--
-- Name: deliveries_in_trouble; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX deliveries_in_trouble ON public.deliveries USING btree (channel, destination, state, id) WHERE ((state = 'retrying'::text) OR (state = 'failed'::text) OR (state = 'cleared'::text));


--
-- Name: deliveries_outside_queue; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX deliveries_outside_queue ON public.deliveries USING btree (channel, destination, outside_queue, id) WHERE ((finished_at IS NULL) AND (outside_queue IS NOT NULL));


--
-- Name: deliveries_waiting; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX deliveries_waiting ON public.deliveries USING btree (channel, destination, id) WHERE ((finished_at IS NULL) AND (awaited_until IS NULL) AND (outside_queue IS NULL));


--
-- Name: identities_in_order; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX identities_in_order ON public.identities USING btree (channel, kind, "position");


--
-- Name: jobs_by_name; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX jobs_by_name ON public.jobs USING btree (kind, name, id);


--
-- Name: jobs_unfinished; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX jobs_unfinished ON public.jobs USING btree (kind) WHERE (finished_at IS NULL);


--
-- Name: messages_by_state; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX messages_by_state ON public.messages USING btree (channel, state, id);


--
-- Name: messages_by_time; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX messages_by_time ON public.messages USING btree (((id / 16384)), received_at);


--
-- Name: messages_failed_inbound; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX messages_failed_inbound ON public.messages USING btree (channel, id) WHERE ((state = 'failed'::text) AND (error IS NOT NULL));


--
-- Name: state_by_channel; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX state_by_channel ON public.state USING btree (channel, id);


--
-- Name: state_by_expiry; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX state_by_expiry ON public.state USING btree (expires_at) WHERE (expires_at IS NOT NULL);


--
-- Name: state_by_message; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX state_by_message ON public.state USING btree (message_id);


--
-- PostgreSQL database dump complete
--

