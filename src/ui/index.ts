export { Button } from './buttons';
export { Chat } from './chat';
export { Icon, IconButton } from './icons';
export { type Language, languageOf, STRINGS } from './strings';
export { adoptStyles, type Theme } from './styles';
