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
    outside_queue text COLLATE pg_catalog."C"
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
    work text NOT NULL COLLATE pg_catalog."C"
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
    compacted bigint DEFAULT 0 NOT NULL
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
    claimed bytea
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
1	1	1798730111230	1	AA	\N	1
2	1	1798730111268	25	AE	{"stage":"delivery","code":"rejected","reply":"AE"}	1
6	1	1798730111310	0	\N	\N	1
4	1	1798730111318	0	\N	{"stage":"delivery","code":"connection-refused","hint":"nothing listens on 127.0.0.1:12011; start the receiver or fix `address`"}	0
7	1	1798730111477	0	AA	\N	1
\.


--
-- Data for Name: audit; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.audit (id, at, actor, action, outcome, message_id, channel, destination, details, reason, hash) FROM stdin;
1	1798730110562	root	channel-pause	paused	\N	paused	\N	{}	\\x01eef8a03b3c0ce0b0f60de0efa4b060f69b27e6863bfb1f1bfeafca328dca86a8aec253dec0d74def86eeb4223e1ee031b074a8	\\x81ab16e4b7f89737e9eb34d8d6eebfe77a8aabe053dc7d29264b6b51bc99fb3c
2	1798730110731	root	destination-pause	paused	\N	numbering	first	{"was":"active"}	\N	\\x9276728c81b7ccd2244a805a12de7c9111285db67a4a01adccd3c03eddc0b9f9
3	1798730111013	root	config-load	loaded	\N	adt	\N	{}	\N	\\xd77e2c6617d113e8d01843920dc98716759374c6bf9f91a673e6fa6e92ba92cd
4	1798730111038	root	config-load	loaded	\N	dropping	\N	{}	\N	\\xff94f836c4b0afe427e4714c13ee49972c6fd5bfb6917005c4d3ddaf6cec3227
5	1798730111033	root	config-load	loaded	\N	paused	\N	{}	\N	\\xe7a02154dd2a5dc7688a0362255ae5381a5267938a09b3892166c55c9924283c
6	1798730111041	root	config-load	loaded	\N	numbering	\N	{}	\N	\\xb23cdac4f0eaf8bb2d3dc36698085c665fd799a4c54e149ec5e0d504b94cfe29
7	1798730111386	root	search	listed	\N	\N	\N	{"found":11}	\N	\\x304537146cde482f13c1bb62018ac0ba899c97024a31062c25511e3809b968b0
8	1798730111528	root	search	listed	\N	\N	\N	{"found":12}	\N	\\x349209da651feb626de133b8c88a22ad6201f1a9385d65d3185077f3c72405cf
9	1798730111678	root	search	listed	\N	\N	\N	{"found":12}	\N	\\x54ca44e99307d039f204d6273439727fcbb80f7b3365f9546fa1033ff71e08d0
10	1798730111774	root	search	listed	\N	\N	\N	{"found":13}	\N	\\xeb6870fc2289d38ea3e4334008cb1382eed24b1712ad744d5edb3d85f831ebee
11	1798730112086	root	clear	cleared	4	adt	\N	{}	\N	\\xff0d9e35381a0de347ab697ef4ff013df8cb741186581e82222b80acc08643c2
12	1798730112344	root	user-add	added	\N	\N	\N	{"name":"viewer","role":"viewer"}	\N	\\x41a0c5372ef265f4b9dfba2655d42f4a17efce02c7c8ff98c2944a7bb0cf7f0a
13	1798730112551	root	token-create	created	\N	\N	\N	{"name":"ops","scopes":["status:read"]}	\N	\\xebd96a773669ab610307b9bca0313262e10e00ba0efe673d0fb7b1f48a422d9f
14	1798730112636	root	search	listed	\N	\N	\N	{"found":13}	\N	\\x9ba9ffbd7edd9fab0a0eaff0e89837d007ce428bda50ce9999f929b40f9468ec
15	1798730112734	root	view-content	shown	1	adt	\N	{}	\N	\\xe9fa488926a4d21a3b5cead7da4c275ada27bd70e3d9dd82035321766e8ad3e5
16	1798730112888	root	view-content	shown	2	adt	\N	{}	\N	\\x6815e012b0f88e1e7017849348db27f0a5a89249161913d4c428421943f1daf9
17	1798730113045	root	view-content	shown	3	adt	\N	{}	\N	\\xdb3d7cc650f9986f9b0b7b585a7f04627b187136c428bad4acf4caa68de771c0
18	1798730113201	root	view-content	shown	4	adt	\N	{}	\N	\\x15d57098fa5c5f7007dabd579048397066bd6f349de5b213de44fcbbcf16e9cf
19	1798730113357	root	view-content	shown	5	adt	\N	{}	\N	\\x43e0758c859c54e443484cac62d11f1fbe415fde54845decdf80d56217fd6eb4
20	1798730113445	root	view-content	shown	6	adt	\N	{}	\N	\\x0b92f3c155cb6e20e4cd9a1ede6c1244a9db72d29936d139290cae66c5a219a7
21	1798730113593	root	view-content	shown	7	adt	\N	{}	\N	\\x7d151cb401ba9cbda365e22d61e4c20a4e7954ad960d32cefc161be323fa7566
22	1798730113673	root	view-content	shown	8	adt	\N	{}	\N	\\x5fc6401a434408459171f7658b18f4e2a8632922f150850015b86936da5eb410
23	1798730113839	root	view-content	shown	9	adt	\N	{}	\N	\\xb62ae2547fd939e1df18d13be3b92d2a5fbe6ada15674f6c1d301aca5c413b36
24	1798730114009	root	view-content	shown	10	adt	\N	{}	\N	\\x3ccd189ca784f8be322bc5c9b02a33c21ff9af241e0dd745dfbed2d05944cf92
25	1798730114165	root	view-content	shown	11	paused	\N	{}	\N	\\x09b06d78dc12acb3f09866abdd98397c1c893f96da7ff2c8d0cb22bd9097ee9a
26	1798730114313	root	view-content	dropped	12	dropping	\N	{}	\N	\\x55a649b944158ea50520c1dd67fbab81e380e217c0f3bedea112a797a53e217b
27	1798730114486	root	view-content	shown	13	numbering	\N	{}	\N	\\x5974c1e6d17f205fe92c601d4993777217acfc57928b855371624bf2aa80842e
28	1798730114637	root	search	listed	\N	\N	\N	{"where":["mrn#ffe70e0a95cd460a"],"found":10}	\N	\\x588c5277868c1d60d402de74ec15101afe4975fb7eda853cb20dde4f302d9ccc
\.


--
-- Data for Name: audit_head; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.audit_head (id, last_id, link) FROM stdin;
1	28	\\x226450ea130dc45db836bada59cb961ca6ce22a3248de4f42e53004b35b92d70
2	13	\\x6e831f78e842ff6b3faf9408cd14a46b32ecc40269071365205a2223cdb49a92
\.


--
-- Data for Name: catalog; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.catalog (channel, key, message_id) FROM stdin;
adt	\\x51b77c1ca388a3a454acaa3c7ea1651e	10
\.


--
-- Data for Name: contents; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.contents (id, sealed) FROM stdin;
1	\\x01eef8a03b3bce3be396c82d752a1f933c6e7e3836b2ad2811f006527b0d40b9aa5deeffe845acbc7e543ded8cf076cf8d5b6f99089cb185b44dec38f0b17aeb443ae3d72200caba1e5398307b8f44541e19b51c8460a16739bc0e29278eb176f32a6a5a3afe41e4b7080f8a16f19d07c3810b99ea3cd7cea1de32cd182c1b51cebe516bfbd2d81fa6c317d2093e3fc93b2f27e0ccdcc2fed39af83c076d12d5ecb0b359a37a53cb746de7a537686412d35ec13f3f07a2303bf7c823359de80e18b2bed87e641feaf3a87c0bd853d61fdd66dd5606ddd9b750a3df8290800823f5e46b1fc50a4faf0bf35a55cbfb47720c98e43a4894313a27f02a23653d6dedaf6a85faa81e7ba009e02721d16f0e28ddf5587bcd66ad944c1053998499a4dc6b0de2a8e9f4c869c8ee
2	\\x01eef8a03b2ac7a176c9aac13484633bfb5864c618548dc4cd6af60c04ede0c21e1c715866b42bd579850593d1e5b7528b66040cc8e278843f56df44bb6d3571cc08ae9401a1468986414089474bfcfc9b07d88df12a130df0b66f39fb67d2633542b37f3230183e2d492f4cace67d887f536b6e1c80054cf224832412a7b08bedbd6ae9b3ccc45675cad5f53eb3ab98a219d09ab91f78aeb8a48509d0de8f73299de9fda5a8123444e0f288fad87b1adcfab5560f272476c57c0eacf156e467cfddf44e5e98e71006b45d884974c9e29f5fe615e67f903779a4521a4565f13f0378935ec46a1623a2be7332a82b5f3e5c04ad121f1f20481301b18dec12c49c7341820ae80f8df58107fdf113646d68e5b1adf299bc1de30287ad5ebd654d8792c69923f57864dd35a1
3	\\x01eef8a03b78d2e5dfbdda9f997f5342535c611f93f3ce1ef3ca9a66ba3e086c83c3a5ea0905eab3505f1990590ff30c1626c63824d00d2ab178c5824b441c28c538cc82ebc488ef7a75d380ca90237d3ffd9a3d7f9ff67e8ea45b218b0af9f56aa20de5d0f2b8db1877e397b799ed3fba445aaec441243bec096d79f8c2cb755b986f6b0010c871dda233198356b8a07ecef543081f46ab878e68212e43883a5828620ae27a3a5f1e4bc48079cc7757dc677ce64fa62b0020706c275f62e48055fa09c884e375d1a5e83447d61732d3d53e9173d3c7687c02389c71ad87a8740232152c10f495bc1483f9082a12a2469aac0dbde2cb942c2b4f421ef4bc7207901ae7b88eeefb7de57c482fdb2550f5056f88bd2b268fa9f99114e9ab87c28af75e8e561dd7a5cfa6e3b1
4	\\x01eef8a03b316f2946e83d7937cfeeff85ff965440f64d96f37c8d754a620018cb9377da9e0d821837cdd7a834550d854ba43987b374ab7e10241b5fc4b63e95bc8f49854d595906516e5f2d9a77f754985a48a0ff78ab080c5dec26864d3fa1d4f8f909e1cad24206226417fb7bcb7d16d25c658f895c018a6f28fe85de911b53ffa2c3b0b69a7419256367b40782b35fcf0eca550a52043214f635bb3f6b1e1d654f9bc1702e45013df37119f33aa18dda482d06401e46aaed972192194ccb51001027ed00d81c601d53c457caf24d7540d5c22ba6773183354dbab6fdbfd62a7fb84a8a04655f7851e39daa89a3e20db0f37ed2779915d69eaa540244f927148857b268d3531ff9963cb43ad1bcdab5addfeadbc37419d928fd2c252663cea2cfcd8f7214d29ba3fc0aeed4
5	\\x01eef8a03b8b760f6ed4dbafe3be34c10efeb6e650398369cbcda4a0039d23b393a7fb79ba047f72eb917a65892d5c01cb1fe4470b6ae2b88f089ccf8a7bdfb8891f4bb03e8b09ca8e03e707916e9679c04e32e252ae63d2014d9398020e96126cf5aa112da630cb1a0fc3121bf78f372be52318b394f1a7ff3fb6854a97f60da47f552cd6bc16568c71811aff1cd8aa4b8e738adb7536c164b30d87174321fabf1d2242b9d3acc5428f8b95ee8402ea05b68ccc1fc1860c2674e959d8efd1b99a53596e5f4664f298b8536f18d2643e3294b6abb89b458ce53ae6ead7c00f04827a2c35636ed7297b72faddff4a7bf399fb67db765873919332013607973cc8005c2a5f9b94c70b61ddd18fa2e67b83b4e812b7c7bf16c88297bcae624e58c3e9e002a526f31c9ab2e6e3c473d9d8
6	\\x01eef8a03b958a437c69ea46695474f546d45bce18c6c78641d58c76fdc98502aba361cbfca04a1eecd9adb16c657ae6eef89f02a2a82a25e632f37949fa3e781ef7c0d7fcc95b0ec06783668958c5423afbe92040f497b85abc57c098f11a38e3ebfdbc5ed1a9b8d52a8cd5b8e4dd326188f0a34c8265b9a6b2986bdb746225ee053d79c7d825b60649ddb9f9eb0f653ceee9b1cfa501328aaa5104a1ed291d12d08533f51d0ae4c8de69d8a1a9ea1d9fc1c382bc4ce8ad7e2116f2649b6c6952294e65088153495b9f41276603bf202b285527fda0b551a82512b019eb5908570342e0e3937ba5f4b51915139041758315234cea24cabfe5fa96d0c10fa957d0651003f5851d178c937cc4655168fa7487a8cea6666e69bd262d77684c2bd07ae82f76d96e0bb4c57542
7	\\x01eef8a03bf889f1e48162e5f2858cf7eaaa5fb2bb8b17bb33c727cfb2bbcfd73d786a2700983a2a28c71d89114ec5326145bd0fc71b658703df4b8722afe43c0358b1b686450e2d3c6829d449dc9578ed04567aa5e926d14679997077f7a1b72a0762c6bb0e7d7eb8a061fc78e26842a49cfb1bd7c24c15ccd65dc433f1639333e987c68aad67a356e3d1f346ef81f5ba543754d91717929bbad69f942711df89112b055ef50702a5922eef38e732be04da770cdcb4e5894e73024295758856f3bf50067d0762b2caf72fcf77d31ea6aa8bcc75cf29e2e5404c6b4691b4fd41841d241132f85775e76445bc402113dfa7efd7ba1f2d63f9aa070cad70803d92a929f99397f26082939e7f5e7f33534e0d1982c78a107c02685f12e1f2a0ff9a80a4e4779900b707
8	\\x01eef8a03b31c23092c92c387bcdfb76bcd97eab28ee31b8f4b30f2d3d40fa2e59a71f25988451b4b6a0b685717145f72bb84e9a0048c3140b229be56c39ffd249927cece8f9f3a6e17c2ac0647a549708a584cb9913ea0ca23f1390143613d0e00ae1bc8be55fc7ea9498ead218e0e7502c396d8c2dfc505aa5a5cba26762a6840e65907ff4db0a541fe4ad8f62e45a8eff7cfb2d902f1440f305f2654a937756337ba4f183b5d004c38eec20d576fb010206137c80b711958670a60aaab6a7ad93ccecd39d3af7433646c93d8a04cf4f50aabc44ca382ffcd8e915c7360546e339c4426ca65bf629b51bc3e4cb1f08dea393d38675963348c7d927967ffe2f81b0c887af25c7ea8845444fbd33406be7401d557fc9689a3bdc4a014dd05af97e8d2f95c599e92f581a
9	\\x01eef8a03b754c89eb292a0f131ee79e139defbf3f34936dd82ee67eb3a67e255915fe649a37b201399f1e5e35e8c4a5e15dab830376e8df8c7a42e383a2a1b66341b6d27515c49abd9efbc1370b2f45fc79d352e21332a2667892d6aa98e86888227ba432763bfd88a765e6941fb7924bf7927d1a9172433e1b591382df71f163ebc0c296af0c3adc5c96d7c352c16f908071468a2b8a286f1f780bfeb2a1181b2f8f965371addecc60eb6622be021c5c211aaf45820badbfd6e5090c44652c3a45ec3e67c18f1936e64aac717ca7e940a5c6ce9b1b6965643487f651947de32c243fcf3b6a364fe32cdaa7a633aeaaeafc056a29b5233d446abc9f433457b30ada2dbdc661330fd66f5f2dcab673bb11bf000a20f01c27bb730465e860b0760962c9dbbdbb95d724f1d5
10	\\x01eef8a03ba1e104f41d9eacaf5f4206bc321b72b9b92e0eee08657e195bbfcc3772980a876963048b9e27031a8784ed39730fb11f05e707d6f4e388ec010db4b9a7592e5fe410970b84e02c577c3760d67da2400ad812d16a2bed82002d6ec1528ce3fc1a99225d0ed58f55460daf9220b709536a58d061c60e190fce91434c7cc00aaf745be59061c266b9f93ab7c6a9c5778bf096f57ab77962515aa77cf0a78de4230114144f88e41cb4a4f823f173ccd0d5a3da30222d027a77219d58aadc43ba5d1c7df27514280b36ca21bfad18af9a7beb0c0e0f596233c962302c285f91f55e2087d0a3fd047ca8af389f8567ea3d250a88b927d364f225e5ba586b3fe2b5881a42e27311206e50bccc317e3653a9a394b0ef274f917a543572deac558130e61300db6b
11	\\x01eef8a03b1c2e5e2c82bd52fac05aaa4aa886ef184613d305cd4725f6a21afd4ed9c9e95c4cda42f56eb18051c1ecc2a1a37a57b61e9176a14f05b33ef72e6d6a8a0108ffc12847ab002fad7f67363b42bedd7669a76cc9a87d3bfd829fc31ee2cae6aa16b9f2bdf5fa339fc6cd932af8f65183207a973708acbd69e6abcef3d11afc70b5050d0f5c329b7648faf67371f9eb99642f4f0710c5a07ba3041cb77ee738f2bd14c49d060ebca8f450ad298afac73fbf6489c47198018e46b05667e7eba0088010feaa6e45599484a90c0c73288d458be4ba42bb5eb3f286bea50afbda3b257b2ffab7378417bdb6eb7e4141974f949305e8f90c79b5eecfb636c56ab534034d3d5ee2d7e1a9313f22eaecfd21539bced50c2e6814b0edba8b461d3470aaef16e52218f4662bc54f4252241cba54ae531b
13	\\x01eef8a03b14c4d047a1793782819a6fc47f599f9a128c393406e8f4d71d78eb59fc199df84857b70240b691abcd3a9dacdc94f76498fb83a6ec61f95040f0b52391961a3e901c2809d822736183f13917f8a851e5f682788764617fae2284d0eca4f3b0418428f3ac51370e9aaa9be5e7f085ad26f4e584f82f81bff7da1944e50e3120622853c10113b1eee17dc6d847338aab3fd3d7cf147bc51785a869ba4431abd6f00b88a39a35493329a9cc4d5b822f19851fbf2813217e07583f333dab3cb8f764463fa3f0639795db8a50a93433b52a183172d8d2d520f98367878e1a1fa963d3ed84
\.


--
-- Data for Name: counts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.counts (writer, channel, destination, state, count) FROM stdin;
vm/5	adt		filtered	1
vm/5	adt		failed	2
vm/1	adt		filtered	1
vm/1	adt		received	0
vm/5	adt	lab	delivered	1
vm/5	adt	lab	pending	0
vm/4	adt		dry-run	1
vm/4	adt		received	1
vm/4	adt	dry	dry-run	1
vm/5	adt		received	-1
vm/5	adt	down	pending	2
vm/4	adt		failed	1
vm/4	adt	lab	failed	1
vm/4	adt	lab	pending	0
vm/4	adt		queued	-1
vm/4	adt		retrying	1
vm/4	adt	down	pending	-1
vm/4	adt	down	retrying	1
vm/5	adt		delivered	2
vm/5	adt		queued	2
vm/5	adt	hop	delivered	1
vm/5	adt	hop	pending	0
vm/5	paused		received	1
vm/5	dropping		received	0
vm/5	dropping		delivered	1
vm/5	dropping		queued	0
vm/5	dropping	lab	delivered	1
vm/5	dropping	lab	pending	0
vm/5	numbering		queued	1
vm/5	numbering		received	0
vm/5	numbering	first	pending	1
vm/5	numbering	second	blocked	1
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

COPY public.deliveries (id, message_id, channel, destination, place, event_id, state, superseded, bytes, awaited_until, queued_at, next_attempt_at, finished_at, attempts, ambiguous, error, error_detail, compacted, waits_for, outside_queue) FROM stdin;
1	1	adt	lab	0	evt_1_544e4cad96f88779fb828e5877d90317	delivered	0	159	\N	1798730111199	\N	1798730111249	1	0	\N	\N	0	\N	\N
3	7	adt	dry	0	evt_7_a871f13c52e7276765a9cb4923e2c2dc	dry-run	0	157	\N	1798730111274	\N	1798730111274	0	0	\N	\N	0	\N	\N
5	9	adt	down	0	evt_9_99d3849cc982adb38fa0ffb089bf091e	pending	0	160	\N	1798730111294	\N	\N	0	0	\N	\N	0	\N	\N
2	5	adt	lab	0	evt_5_490040d12b3059b07c8e6bd0b040075b	failed	0	165	\N	1798730111223	\N	1798730111298	1	1	{"stage":"delivery","code":"rejected","reply":"AE"}	\N	0	\N	\N
6	10	adt	hop	0	evt_10_5e02c9482ef074abe16c1e6673c5a10b	delivered	0	157	\N	1798730111294	\N	1798730111313	1	0	\N	\N	0	\N	\N
4	8	adt	down	0	evt_8_cd9bd6f9ea6ed8eaabcc23d16d083771	retrying	0	160	\N	1798730111294	1798733045016	\N	1	0	{"stage":"delivery","code":"connection-refused","hint":"nothing listens on 127.0.0.1:12011; start the receiver or fix `address`"}	\N	0	\N	\N
7	12	dropping	lab	0	evt_12_16281034bea754d2b0587be393360de2	delivered	0	89	\N	1798730111464	\N	1798730111525	1	0	\N	\N	0	\N	\N
8	13	numbering	first	0	evt_13_a71e4a4d47e950de7fcdc80ebb57a9aa	pending	0	94	\N	1798730111714	\N	\N	0	0	\N	\N	0	\N	\N
9	13	numbering	second	0	evt_13_bb4b156dcf1a050d96d886e2de57abbd	blocked	0	94	\N	1798730111714	\N	\N	0	0	\N	\N	0	{"after":["first"]}	in-order
\.


--
-- Data for Name: duplicate_index; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.duplicate_index (fingerprint, message_id) FROM stdin;
\\x9d9c423be1ca58ab	1
\\xf51cf02b7bf55b5f	3
\\x5b432c74fd014516	4
\\xb94eaa9753112604	5
\\x40da341decb28449	6
\\xe06f9795dfcad7da	7
\\x6d94115985bfed1e	8
\\x55a0c89b0b3279fa	9
\\x5850592d5083ad0b	10
\\x33bb52003faf00cc	11
\\x5d56c7a3f0fd64c4	12
\\x4ce8ff8bbffae6d1	13
\.


--
-- Data for Name: duplicate_keys; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.duplicate_keys (channel, message_id, key, content, seen_at) FROM stdin;
adt	1	\\x9d9c423be1ca58aba81a96cc03a398ae	-8530156962975061699	1798730111140
adt	3	\\xf51cf02b7bf55b5ffe1f69c258980cae	7450377632098306055	1798730111179
adt	4	\\x5b432c74fd014516ad09de8f7cfe4d27	6627965925993741119	1798730111195
adt	5	\\xb94eaa97531126041a3dcac2d7be9615	7201048195554885167	1798730111209
adt	6	\\x40da341decb2844904addec8a6f55bce	-1711166736732565342	1798730111217
adt	7	\\xe06f9795dfcad7da844b2289810e8358	-8449369244599180858	1798730111236
adt	8	\\x6d94115985bfed1eb79ecd1a7a868767	7368867685438611724	1798730111257
adt	9	\\x55a0c89b0b3279fa3779144a8c9f7016	3715962787337983479	1798730111270
adt	10	\\x5850592d5083ad0b10d3ea0bf65b82b5	-563787212051318790	1798730111275
paused	11	\\x33bb52003faf00cc424e51cb38532446	-1483529830936263489	1798730111313
dropping	12	\\x5d56c7a3f0fd64c4fdcfb8a0899b769f	183291243605484092	1798730111447
numbering	13	\\x4ce8ff8bbffae6d13025880bd222b5c0	4928147938651502973	1798730111700
\.


--
-- Data for Name: facts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.facts (name, value) FROM stdin;
keys indexed through	0
terms indexed through	0
format	3
changes	2
indexed/adt	3379603783016790022
indexed/adt/index.controlId=MSH-10	1
indexed/adt/index.mrn=PID-3.1	1
indexed/adt/index.type=MSH-9	1
indexed/adt/catalog.key=PID-3.1	1
indexed/paused	-6769906038957655429
indexed/paused/index.controlId=MSH-10	11
indexed/paused/index.type=MSH-9	11
indexed/dropping	-6769906038957655429
indexed/dropping/index.controlId=MSH-10	12
indexed/dropping/index.type=MSH-9	12
indexed/numbering	-6769906038957655429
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

COPY public.jobs (id, kind, name, started_at, finished_at, work) FROM stdin;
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
queue/adt/down	-2530063506273870977	-3530393817408010206
queue/adt/dry	4559264075340951760	-3530393817408010206
queue/adt/hop	8734325559958601229	-3530393817408010206
queue/adt/lab	945075172703730252	-3530393817408010206
queue/dropping/lab	-4435545687872829546	-3530393817408010206
queue/numbering/first	8373891351905944839	-3530393817408010206
queue/numbering/second	-2002713322416555602	-3530393817408010206
queue/paused/lab	6417789539878607883	-3530393817408010206
transform/adt	-3542259068715804554	-3530393817408010206
transform/numbering	295738172339663	-3530393817408010206
transform/paused	6060421939987633117	-3530393817408010206
housekeeping	-1816070690868964389	-3530393817408010206
\.


--
-- Data for Name: messages; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.messages (id, channel, state, received_at, changed_at, version, bytes, digest, terms, duplicate_of, skipped_duplicate, fence, awaited_until, deaths, error, error_detail, skipped, content_dropped_at, compacted) FROM stdin;
2	adt	filtered	1798730111173	1798730111173	0	159	\\x01eef8a03b15a135c3258f00c5b600f21845cf3ef956c82236a759e4268af404a88b43faf44f1e32a3ca76439137044200cb6d46ac307bbfa9562397aa3c0f18dee0ef8be7	\\x8aabfbb9d0daa6eda5f903a829f4d2114ecac06970ddea3068f6a09e59e80faa	1	1	\N	\N	0	\N	\N	\N	\N	0
3	adt	failed	1798730111179	1798730111223	1	162	\\x01eef8a03b3ebba9a8e89d802873774385e5e8cb6a4ad18b8a3600445e3144dae7dc05dacdae6a351229e6030105c1a12d97f99252659b315eae6674eacb0b9f8a68b85029	\\x8aabfbb9d0daa6ed031f3cbf83f5ce8d4ecac06970ddea3068f6a09e59e80faa	\N	0	\\xf51cf02b7bf55b5ffe1f69c258980cae	\N	0	{"stage":"transform","name":"TypeError","code":"thrown","location":"route.js:3:77","hint":"no ward for …"}	\\x01eef8a03b9ea8068b29d24cbb37670d886d17dfeb377b11fb14d12d4ecc82d9f64b41f8e41029976861d3371bbb6d7d78fd57f614561c631baf08efe18e73a613cb2a6efd215d2376bdb75de8881b827f7795c0960bb23061708da5afbaed	\N	\N	0
9	adt	queued	1798730111270	1798730111294	1	160	\\x01eef8a03bbbfe9bf3f05f07a29ce0c969b779025ab9e3a47487af219e064ffd6fa3f51ba070a2e28dc30431c5b88cab1b8c3e1a34f5fd7914049177cbabaae5e2666474d5	\\x8aabfbb9d0daa6ede967ff4f5864c07f4ecac06970ddea3068f6a09e59e80faa	\N	0	\\x55a0c89b0b3279fa3779144a8c9f7016	\N	0	\N	\N	[{"destination":"lab","reason":"not-routed"},{"destination":"dry","reason":"not-routed"},{"destination":"hop","reason":"not-routed"}]	\N	0
6	adt	filtered	1798730111217	1798730111256	1	162	\\x01eef8a03b8334ba199a1155bfe374e0476b8a1b9269da48f01d710e0934850d22ce4bda339171cb98991a0541e04c3efb960bfe51f376c78a0bcb21d1698d71e218071395	\\x8aabfbb9d0daa6ed4ecac06970ddea3053bf7e864d8309f468f6a09e59e80faa	\N	0	\\x40da341decb2844904addec8a6f55bce	\N	0	\N	\N	\N	\N	0
1	adt	delivered	1798730111140	1798730111249	2	159	\\x01eef8a03ba63967fdf44f3aae8be063194498f521d6c6c33a9306e8150ad45b26816bbb47f8d94ae7c5f0ba18bd93c641550c9751cb5839451a1d8d7a91d80a621bea0aa3	\\x8aabfbb9d0daa6eda5f903a829f4d2114ecac06970ddea3068f6a09e59e80faa	\N	0	\\x9d9c423be1ca58aba81a96cc03a398ae	\N	0	\N	\N	[{"destination":"dry","reason":"not-routed"},{"destination":"down","reason":"not-routed"},{"destination":"hop","reason":"not-routed"}]	\N	0
5	adt	failed	1798730111209	1798730111298	2	165	\\x01eef8a03bb44d337834733da2d46062face1116ad32218eed711f578cd537d840181288ded03eb98016a9149d2c8e94373b9f6faeb32dd8bf9d9697f06eaf0b339ec3b16b	\\x8aabfbb9d0daa6edb5a0a83abe913e9d4ecac06970ddea3068f6a09e59e80faa	\N	0	\\xb94eaa97531126041a3dcac2d7be9615	\N	0	\N	\N	[{"destination":"dry","reason":"not-routed"},{"destination":"down","reason":"not-routed"},{"destination":"hop","reason":"not-routed"}]	\N	0
7	adt	dry-run	1798730111236	1798730111274	1	157	\\x01eef8a03bc8f200241f45bdd86d22c28297acbd162c219e40c51061737a8594498fc21160b6e44977ad05a6ad26c86cf237ce0e4b74762d75d119eae8eabdd1d311613160	\\x8aabfbb9d0daa6eda7465a50398fb89d4ecac06970ddea3068f6a09e59e80faa	\N	0	\\xe06f9795dfcad7da844b2289810e8358	\N	0	\N	\N	[{"destination":"lab","reason":"not-routed"},{"destination":"down","reason":"not-routed"},{"destination":"hop","reason":"not-routed"}]	\N	0
8	adt	retrying	1798730111257	1798730111320	2	160	\\x01eef8a03b290122a3aa92f13193ce472521ff5cd0b5890328e2b507b224bf789e00e1f8ac4abddb396dca323b2e943458f5f0ad7d5a59cecf3c6b763fdfecf0a88777e7b5	\\x8aabfbb9d0daa6edb6e0b5dd122fce344ecac06970ddea3068f6a09e59e80faa	\N	0	\\x6d94115985bfed1eb79ecd1a7a868767	\N	0	\N	\N	[{"destination":"lab","reason":"not-routed"},{"destination":"dry","reason":"not-routed"},{"destination":"hop","reason":"not-routed"}]	\N	0
4	adt	cleared	1798730111195	1798730112086	2	162	\\x01eef8a03bef15dbb0dbc2080eff2c806c06d92f6044ead387de559f5f16d812682fe5a0f75b36e80fe505f1f96f48504576944be2c95f9db9f901957becf7be0ac4961ff7	\\x8aabfbb9d0daa6ede0f146392c8772924ecac06970ddea3068f6a09e59e80faa	\N	0	\\x5b432c74fd014516ad09de8f7cfe4d27	\N	0	{"stage":"transform","name":"TypeError","code":"thrown","location":"route.js:3:77","hint":"no ward for …"}	\\x01eef8a03bb5e39a6c811009e2d6c167e0a2cfe1a080606faa7782d2e0f5268248060985bd78e95910dd2563404ee02205d13e024bdf550f190205768a30f7aaba0ceffd13d2235d871c64c54406bc863809a7eb3005bfbe80a7dd64e8fabc	\N	\N	0
11	paused	received	1798730111313	1798730111313	0	157	\\x01eef8a03bfb82c5af5f47d25ae740825625a377d7b0c8c32c827c7c8d2a78baeeab0d078eb99cd66b2e1177582f4c70471169e1fa932d8a7ecb6560365f1ba16a0c8ff363	\\x8aabfbb9d0daa6ed15d0dcafd42ca30d4ecac06970ddea30	\N	0	\N	\N	0	\N	\N	\N	\N	0
10	adt	delivered	1798730111275	1798730111313	2	157	\\x01eef8a03bee233a54969ac05d2b11faea563c948e29f0069bc38c8cce7ffc0c7e765051decb84cd47d6eecde93bd4da4463567ee668c266b137836bb89a537ac9462a23fd	\\x8aabfbb9d0daa6ed15d0dcafd42ca30d4ecac06970ddea3068f6a09e59e80faa	\N	0	\\x5850592d5083ad0b10d3ea0bf65b82b5	\N	0	\N	\N	[{"destination":"lab","reason":"not-routed"},{"destination":"dry","reason":"not-routed"},{"destination":"down","reason":"not-routed"}]	\N	0
12	dropping	delivered	1798730111447	1798730111525	2	89	\\x01eef8a03b12dd595bbaac1e608efd0e641080947d02cf313c8c5bd130ca53caccf131ea96b56185fdf468f60d3e0535f126185c6aa2ef43c45e9af03f6d9bc7df869f9cb7	\\x8aabfbb9d0daa6ed964f06c5503ed91fde48fa7712b55457	\N	0	\N	\N	0	\N	\N	\N	1798730111525	0
13	numbering	queued	1798730111700	1798730111714	1	92	\\x01eef8a03b701383910ac7b79a2725cece93bd3e87836f3b1788ff9d255248606a3cf7197a4a47660fcbc9c776435b933012e2b129cdab7cf025447307caf02e171766c839	\\x8aabfbb9d0daa6ed964f06c5503ed91f6cacab7f58311f2b	\N	0	\N	\N	0	\N	\N	\N	\N	0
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
1	\\x01eef8a03b6e4c11e0555836ebcbf7ffd5ba50e317ebef64e20b8e0b0035d6aa623fd486c16d240d1c0e72b9f260a07e27bd226b99b164bf42fd994d1a7577eec3df99d1f27fae7d2005f1907a69d60aa37656d24c17342c0b6ff5de5f567ea2cf61e7daf6193a591529a3506ed794ee6fdc0dae6a813db4543c40e5868f7504c5fecdb7100bbe10cdb00cc67b82cebbd7cf84213e360fbbb46ca7123cce16e27b1475ff560b1de93428f09cdb953ea7369f55cb9133499e931e88f7ea56676ac485d1be37f4de6ad17c86ed12d50edb13a515dcbccbf6c12f4d1aa25d6a776d0f92881aa15d6f7d6a997cee5045227ef1791d0656980eca9c5707efc3ebcfdfc61865436c533e92882bdececabed64a6b
2	\\x01eef8a03b9cce5bcd4076c712d8a49c45c9afcfd243b417be1ae156f87b46dffab598a0206ce627e0554e25b972018aacc6251eb5e24ab6f23912245f884531517c9fba54fa2efc3fab46eae00e722ca44a4fbdf05f4ec683f89c9450d0f38782e8c0255335356ffc497253e0953a0d6920a2dd3ddb521479274fe0843b47b46ade15b7bc2b692986a17306f9585f0ec1618c15db072e021303f43a2ed3dcd908161c82a1dfe88e215dcbd342f1c556166c0f1c6279385998cfb557b691a70b52a6a81a8f89055f8a42912448e7f527c56850e79ee4cf0d8e6d55b7ed0f2e4144c64d7c02ca01be01e10c4873f2385ebe32892b7a0a598386b98af2deb91088ad22e9d3b4ec793896262ae285b289df21f3a48ad529b4b7557a161752
3	\\x01eef8a03b6718e81db6db3a874fc8d6a75622d98ad9d5c520beab25a5056a138cdd24520d0a3472f9695f936696b82c7661d47d9affe3bc4b77c8e134cd6bddc0686088bff8c3a2c4b6bc680afd7a083566ced03ebcf44932ab707bd39ba57faef26f6b10eb2658a6755118bdb2405400d1a877b7d76d494618bc9a4ad18a174a2a36196b967d2058bcb81342cf30908d8b0599371d275c64f1014284f4dfec1674518e19b322846e32c2bcc000f8a345b86d9b705b400f411ad252d0fc850acc426e26367bb512e279f89b427f810037f6b8f758ba694764aebce710f9e497e060166550542dbcd81e23547fd56ea9ea7a47cae3d50eb3d3a7f90df07aab4749862dfb2a68347c8348552421
4	\\x01eef8a03be91323dd3af09c3080328bd5729ef4c007f23de8268312816d1f5621444d2f3fdb82785767e0209dc729b77c5ab20797d361a0943ee9d84d8bfa4531d32a7a500a6a9615c144cc4ddba5ad676234ec631d0d78970619967aa3448f5465e8ec4a157f2ae774bdbd9b69658d4b0e08a722d29dd2071967c3335f243306951c70de2bc1555a3c633b9a37bde5aee4c9b99e01e2fc82d9b46798aea0ea3eb52a3b470cd957f106b9517ad2fe13507dc1ef682809d2b61ba6d6a15ab9a270503d9bef16e09b535ccc03a870b69e36fdb66830e2bf65dbb0e0f1edf1a4741c34e638bc95d495a6474350d45575c45560db23ba3e9602ec03e1687917fe4ef6eea687f2a03cac8df0218ce5f865612edf15
5	\\x01eef8a03b3670d3770727a2f77370db84d2999533724564c39554c854d924d7adc50a1356b6196f2c51bdc29c41d7a1cff036ffd4bc7402ba460ef1f1bfe96716f5c8950a63e519b9621d47e5befe7822da3abc7c00e662b2cd25c5a043dc28bd58aeaaec9d23988bb83a916ef10c60e7ab9075dcd380b6e769c8480a4db163eec891b5cb1256cf0401973fac29f359cb6ef3654d7a3dc1f33fb31c6ca96439fa9a8f192707e65b8267450079b9c04a4e571926b5b879d619fdb1f411ed6d637fd57bde7927e4397c43d422e3103a1d8f8830be87e86cb7d1a6b40e8254062da77c59c5b995d7f050981d51450ece2d43bcf75fc31b0e435eb9daf7a6c58b1b671092ef8df54dc2fc0ad04bc51d84ab586ddd
6	\\x01eef8a03b807c8aeba100754b2827f5eb4c37d9a48d098fd5d82c8768fd1198ab108c1488910683b78e932fe4d08455ff094db4c651aae8df613878bf605ed4d432ae672e5d6409d2526a40bc520db1f7245a3cb2e49286068155d3abcae9755f16b517cf204734e531ca925de60a9e94a1e3e12c1ca751ad6a87a14508c0a1440406439d0e39d58ee8162cf678c3ee6b46c0236c75db21787c124e32444fde19af99cc3344e013a176f9d8be37222534db3fa4d0e55f4f6434e4bbf0cdd316310d919dea64e2c1c4d8c42fce2c20dba2609e73e7e5ce49aa61259d4466894392cc50c68b957f5b1a914e404592293bb0df32d715c784ff54b774bb31bcb67782abf9756280ac0b25b7c44f09
8	\\x01eef8a03bf706151bd4b58c6c6875609390f74d7905f39bc4db0ae41b1b6175946c58130362ab9a37984994906beb0d49348bc85c0854c57d5ad9abf964e26a61b28f009ab8fa2cee559f9968fe5f08d76da920060adac42f524501f6feee64568751e596e4b22d16ab7b5c6d9b3553bc468804f673f51757de80cc30d87e3b047e72c5fbaf0a23ddb0f83bcbe1c78fbfb74fa4306168d84825e577c757ae2933613e9d0f03140e2f2427d075f0715695a605e8b444c3caef0c
9	\\x01eef8a03b634ef93592b8fad40f60400f9fbe703903d02180bb596f07525a580bc9ee6242096b5c6fe798eb60cc8ac26bbadbbbd73ed505e8ed9d8722587b717ff58d7bf0b4787a025baab4e1d39090f0e5913704bada3311a3fb92c45e4a22ebb34cb0821db3fb19f20518b640122c24159e6ee235f0a17eb5857ebdeb69aee788a2f08f7ef0599adb3306f014366d31b6ff6a0baf96cc1132abb3cdae8d45957ad285718ad341d9e1e99840e45d73a5d8231bc4a4523dfeb1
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

COPY public.queues (channel, destination, state, reason, version, failures_in_a_row, token, claimed) FROM stdin;
numbering	second	active	\N	0	0	1656044669354271743	\\x
paused	lab	active	\N	0	0	-2223279024473934673	\\x
adt	hop	active	\N	0	0	-1295889225214172686	\\x
numbering	first	paused	\N	2	0	-1571880958407385265	\\x
adt	down	active	\N	0	0	-6705719818849670081	\\x
adt	lab	active	\N	0	1	-5538285611698252127	\\x
dropping	lab	active	\N	0	0	2035838708086354778	\\x
adt	dry	active	\N	0	0	-6000154730546925316	\\x
\.


--
-- Data for Name: records; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.records (id, sealed) FROM stdin;
13	\\x01eef8a03b50c603ffd9dd78c984cce9583718a9af909c33fdefc835481354a4187d28c177867504ee25af8fece079387c496c0caa218b577fba687d675942faee2ce843cffb566f43a2b46c32ea4366a02e9427a74c50c4b12108ebd5c190e9cfd4cd6c8aa175e1a261d5a238819ee991f0df65b903ff6c7dc4d5823e2dc138cb67bcb904b1429bf372a62933630d9c03d4291439612f91afcb7006473a16192f213428983588434bf9941499abbbecbea7248412702090d101b5bb4fdc2c1dcaf77c27fc6513a9f2496a892fb5a0cae198a0d53a85ffc6480e933a459a37191f2f8c275e758c05b67366fb38be85e7448c0e070e6aebd13fa25b763fce388b7ca5b22059aebd1f19c0fbbfa39cba809f4af77011400fa17c9928bc6661a96fccbad55a9cef761375ab9b61ede5efefec9473ac1b60cb873ecdf9abd73ec0b9e4a1455e03b20c76bc40f06a425189b082a0500c88f2f6df6f03a2f5b0f66013568ef2ec07af326c4b92716359a2ad5ea6554925506b80fb952d0602e42334bf1059b9ddae660c08d88c983e482d94cc31eef6b533976f4b5a3c04530312e5b6e2bd4a5bcbe536903ef45244b00a2fedb75e2bdd5b19d0d5f522436d811b2dde156c145c89122f5e08
\.


--
-- Data for Name: replies; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.replies (id, sealed) FROM stdin;
1	\\x01eef8a03b0cf7a148488897cef2740e5225e2c86bb9f63b3eb1dff9f0ea196584aa9087e6a3d4d202b028a627622eb0955846586b12d7543878bd256c58aec29853664de27ead68db8f7d6bb6105598dc315dff0f0a457fb1e4aa2b5670959b5bd6db0ae87b1c84bcc8b792e108ec5db8a0c57b83f15a0098a0e7453c268ef60b
2	\\x01eef8a03b71759bdfe70096b413e703366d4afa2dcde4907ce9cdbae0ec9264603fa0ccb5c86b0756cfcf56bf4212f92bf07db1579d0743077346c6ffa0cdd48918868111bfe10fb2b0e2186aa4112304ca37fb142d86ffe68c7ce8e6e5776731c995eaa6bffe7b28826a134ace1249ce8492804e6c15fe0acc40a7ff32e5815389389b211d14e0edb2c8e55535ed8a1fe2a0bed21e
\.


--
-- Data for Name: search_terms; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.search_terms (bucket, term, message_id) FROM stdin;
0	-8454387099966462227	1
0	-6487149767457189359	1
0	5677561839351622192	1
0	7563409226188984234	1
0	-8454387099966462227	2
0	-6487149767457189359	2
0	5677561839351622192	2
0	7563409226188984234	2
0	-8454387099966462227	3
0	224965299642158733	3
0	5677561839351622192	3
0	7563409226188984234	3
0	-8454387099966462227	4
0	-2237930328452271470	4
0	5677561839351622192	4
0	7563409226188984234	4
0	-8454387099966462227	5
0	-5359098586312130915	5
0	5677561839351622192	5
0	7563409226188984234	5
0	-8454387099966462227	6
0	5677561839351622192	6
0	6034681140990904820	6
0	7563409226188984234	6
0	-8454387099966462227	7
0	-6393323320396236643	7
0	5677561839351622192	7
0	7563409226188984234	7
0	-8454387099966462227	8
0	-5269011602925957580	8
0	5677561839351622192	8
0	7563409226188984234	8
0	-8454387099966462227	9
0	-1628052024020647809	9
0	5677561839351622192	9
0	7563409226188984234	9
0	-8454387099966462227	10
0	1571998917689385741	10
0	5677561839351622192	10
0	7563409226188984234	10
0	-8454387099966462227	11
0	1571998917689385741	11
0	5677561839351622192	11
0	-8454387099966462227	12
0	-7615861000335599329	12
0	-2429416609644456873	12
0	-8454387099966462227	13
0	-7615861000335599329	13
0	7830822415519260459	13
\.


--
-- Data for Name: secrets; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.secrets (id, sealed) FROM stdin;
1	\\x01eef8a03bd28cccf97084d6f677aff9bafa82eafa7dd3a55f621fa1f5afd844e17a952ab867d8be552312ed011972215bfd1e8e8053aaeddac40fd598ac6ca4f504bfa9e343e041b662452e72
2	\\x01eef8a03b0fe277ebdd008da859deb8fd8b246416ea0cefae84f77ffa5edb08e6c85b71dd17e172e5a8ef3c669aa97275058ca13e28adcbe750fd5c166b01075b8206bdab3251c4702fb1f9f7469db0b0a2b6c376cd59d15f52d79cfa1eff715c1b002647f9d89c4f386a42a9a08836d5c35119de9c374440b2b2695a6de927b1691ecfed7a44fbab81f01b7ab431300a1b59ae386d8bc6abe28c0363a91a11238b88cc45e5451f81f56358e550b63ba98e66aec41225d83921926ed28e5f60cdb1e165ea6a2dfda3ab8df760e398f0b10408a1d26de54c7b9e762119940fa006e3916c83e2c17cc28ec352e93b2a3845595e477bbef1b0e4c65fe8077e4a624c09bfe75fbe6f26a34fb6a21b9a3c3b846567a255cb8635a2564fe779198435ec9de2f85ba8909ff0e53ea74f37dd6950e434ab6b617b859b6f2bb96fcf2f3924dcbdbe2af76e407cb9b6e9663d786828448054b4b4f6604ba1eb53c3b737342c4e73b70f456ef2b9f2f83ffe20310c85a2794109a391a75ab314f89a9405c6f4531aba01cc9d27e656c0adbc522b8da84f904244654f6ff0a399dd970d862342c7ab99cb0e6da97fe17cb27767c7491b7da91dd97e0ab21c171e0fb993a981796bd576515dcf
\.


--
-- Data for Name: state; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.state (id, channel, key, written_at, expires_at, message_id, sealed) FROM stdin;
1	numbering	\\xcb500849798b64674c6ac1b2f403b3f3	1798730111714	\N	13	\\x01eef8a03b86ed68ffba790576055bc46daa1a28c41a31c2ef69b867c7f8ec79fad67a1e584917a71a9c960ad540e05f62151f99dc803cfdeb20cb37b91d90cd5a084aefa024a2709ddbffd7d2792a62a463d4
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
-- Name: catalog_by_message; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX catalog_by_message ON public.catalog USING btree (message_id);


--
-- Name: deliveries_awaited; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX deliveries_awaited ON public.deliveries USING btree (awaited_until) WHERE ((finished_at IS NULL) AND (awaited_until IS NOT NULL));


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

