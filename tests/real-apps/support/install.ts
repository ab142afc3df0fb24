import { installCodeServer } from './code-server';
import { installGitea } from './gitea';
import { installJupyterLab } from './jupyterlab';
import { installNodeRed } from './node-red';

/** Runs once before the tests, so that no test's time limit has to cover a download. */
export function setup() {
  installGitea();
  installNodeRed();
  installJupyterLab();
  installCodeServer();
}
