import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LOGIN, startLamp } from './lamp';

const config = (socket: string) => `<?php
$cfg['blowfish_secret'] = '${randomBytes(16).toString('hex')}';
$cfg['Servers'][1] = ['auth_type' => 'cookie', 'host' => 'localhost', 'socket' => '${socket}'];
$cfg['VersionCheck'] = false;
$cfg['SendErrorReports'] = 'never';
`;

const SEED = `create database shop; use shop;
create user ${LOGIN.name}@localhost identified by '${LOGIN.password}'; grant all on shop.* to ${LOGIN.name}@localhost;
create table products (id int primary key, name varchar(60) not null, price decimal(8,2) not null);
insert products values (1, 'Spade', 4.5), (2, 'Rake', 9), (3, 'Hoe', 13.5), (4, 'Trowel', 18)`;

/** Starts a fresh phpMyAdmin on loopback, with the table `shop.products`. */
export const startPhpMyAdmin = () =>
  startLamp('phpmyadmin', '/index.php', ({ data, www, socket, sql }) => {
    const paths = join(www, 'libraries/vendor_config.php');
    writeFileSync(paths, readFileSync(paths, 'utf8').replace(/\/(etc|var\/lib)\/phpmyadmin\//g, `${data}/`));
    writeFileSync(join(data, 'config.inc.php'), config(socket));
    sql(SEED);
  });
