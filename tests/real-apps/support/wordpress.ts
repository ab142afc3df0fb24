import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LOGIN, type Site, startLamp } from './lamp';

const config = ({ url, socket }: Site) => `<?php
define('DB_NAME', 'wp'); define('DB_USER', 'root'); define('DB_PASSWORD', ''); define('DB_HOST', 'localhost:${socket}');
define('WP_HOME', '${url}'); define('WP_SITEURL', WP_HOME);
define('DISABLE_WP_CRON', true); define('DISALLOW_FILE_MODS', true);
define('AUTOSAVE_INTERVAL', 86400); // Publish is disabled while a draft saves itself.
$table_prefix = 'wp_';
defined('ABSPATH') || define('ABSPATH', __DIR__ . '/');
require_once ABSPATH . 'wp-settings.php';
`;

const OFFLINE = `<?php
add_filter('pre_http_request', fn() => new WP_Error('offline', 'This site makes no requests.'));
add_filter('pre_wp_mail', '__return_true');
add_filter('should_load_remote_block_patterns', '__return_false');
add_filter('pre_option_show_avatars', '__return_zero');
foreach (['core', 'plugins', 'themes'] as $kind) remove_action('admin_init', "_maybe_update_$kind");
`;

const seed = ({ url, www }: Site) => `<?php
define('WP_INSTALLING', true);
$_SERVER['HTTP_HOST'] = '${new URL(url).host}';
require '${www}/wp-load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';
wp_install('Field notes', '${LOGIN.name}', 'boss@example.test', false, '', '${LOGIN.password}');
update_option('permalink_structure', '');
`;

/** Starts a fresh WordPress on loopback. Its database is `wp`. */
export const startWordPress = () =>
  startLamp('wordpress', '/wp-login.php', (site) => {
    const plugins = join(site.www, 'wp-content/mu-plugins');
    mkdirSync(plugins, { recursive: true });
    writeFileSync(join(plugins, 'offline.php'), OFFLINE);
    writeFileSync(join(site.www, 'wp-config.php'), config(site));
    site.sql('create database wp');
    execFileSync('php', { input: seed(site) });
  });
